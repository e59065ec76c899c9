# Neo4j with Graph Data Science, reachable from this machine only. See docs/database.md.
#
#   export NEO4J_PASSWORD=...    # eight characters or more, and no slash
#   docker compose up --detach --wait neo4j
#   export NEO4J_URI=bolt://127.0.0.1:7687

name: enfilade

services:
  neo4j:
    image: neo4j:5.26.30-community
    restart: unless-stopped
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?Choose a password of eight characters or more}
      NEO4J_PLUGINS: '["graph-data-science"]'
      NEO4J_dbms_security_procedures_unrestricted: gds.*
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_dbms_security_http__static__content__security__policy__header: >-
        default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; font-src 'self' data:;
        connect-src 'self' ws://127.0.0.1:7687 ws://localhost:7687; frame-ancestors 'none'
      NEO4J_server_memory_heap_max__size: ${ENFILADE_HEAP:-4g}
      NEO4J_server_memory_pagecache_size: ${ENFILADE_PAGE_CACHE:-1g}
      NEO4J_db_checkpoint_interval_time: 10s
      NEO4J_db_tx__log_rotation_retention__policy: keep_none
      NEO4J_db_tx__log_rotation_size: 16m
    volumes:
      - graph:/data
    healthcheck:
      test:
        - CMD-SHELL
        - NEO4J_USERNAME=neo4j NEO4J_PASSWORD="$${NEO4J_AUTH#neo4j/}" cypher-shell "RETURN gds.version()"
      interval: 15s
      timeout: 15s
      retries: 5
      start_period: 120s
    stop_grace_period: 2m

  # The live guide, once a museum is loaded: docker compose --profile guide up --detach --wait
  guide:
    profiles: [guide]
    build:
      context: .
      dockerfile: deploy/Dockerfile
    restart: unless-stopped
    depends_on:
      neo4j:
        condition: service_healthy
    # The port is published on loopback only, so whatever reaches it is the museum's own proxy.
    command: [serve, --host, 0.0.0.0, --proxy, "*"]
    ports:
      - 127.0.0.1:8000:8000
    environment:
      NEO4J_URI: bolt://neo4j:7687
      NEO4J_PASSWORD: ${NEO4J_PASSWORD}
      ENFILADE_STAFF_TOKEN: ${ENFILADE_STAFF_TOKEN:-}
    volumes:
      - home:/home/enfilade
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 15s
      start_period: 120s
    stop_grace_period: 30s

volumes:
  graph:
  home:
