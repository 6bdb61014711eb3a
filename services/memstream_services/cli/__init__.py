"""The memstream command."""
