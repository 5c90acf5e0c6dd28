# A team server on PostgreSQL. It listens on loopback, for a proxy that adds TLS. See docs/server.md.
services:
  server:
    build: .
    restart: unless-stopped
    ports:
      - 127.0.0.1:49374:49374
    environment:
      AI_MEMORY_DATABASE_URL: postgres://memory:${POSTGRES_PASSWORD:?Set it to letters and digits}@database/memory
      AI_MEMORY_ALLOWED_HOSTS: ${AI_MEMORY_ALLOWED_HOSTS:-localhost}
    depends_on:
      database:
        condition: service_healthy

  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: memory
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it to letters and digits}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: ["CMD", "pg_isready", "-h", "127.0.0.1", "-U", "memory"]
      interval: 5s

volumes:
  database:
