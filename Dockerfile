# The team server. See docs/server.md.
FROM node:26-bookworm-slim AS build
WORKDIR /source
COPY . .
RUN npm run compile

FROM debian:bookworm-slim
RUN apt-get update \
  && apt-get install -y --no-install-recommends ca-certificates curl \
  && rm -rf /var/lib/apt/lists/* \
  && useradd --create-home memory \
  && install -d -o memory -m 700 /data
COPY --from=build /source/dist/ai-memory /usr/local/bin/ai-memory
USER memory
ENV AI_MEMORY_DATA_DIR=/data AI_MEMORY_BIND=0.0.0.0:49374
VOLUME /data
EXPOSE 49374
HEALTHCHECK CMD ["curl", "-fsS", "http://127.0.0.1:49374/healthz"]
ENTRYPOINT ["ai-memory"]
CMD ["serve"]
