from memstream_services.cli.main import main

main()
