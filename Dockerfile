FROM python:3.11-slim AS build

WORKDIR /source
COPY . .
RUN --mount=type=cache,target=/root/.cache/pip \
    python -m venv /opt/memstream \
    && /opt/memstream/bin/pip install --constraint constraints.txt ".[server,otel]"


FROM python:3.11-slim

# The cache holds the embedding model. A new volume mounted there takes this folder's owner.
RUN useradd --uid 10001 --user-group --no-log-init --home-dir /var/cache/memstream --create-home memstream
COPY --from=build /opt/memstream /opt/memstream

ENV PATH=/opt/memstream/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    MEMSTREAM_CACHE_DIR=/var/cache/memstream \
    MEMSTREAM_HOST=0.0.0.0

USER 10001:10001
EXPOSE 5602
ENTRYPOINT ["memstream"]
CMD ["api"]
