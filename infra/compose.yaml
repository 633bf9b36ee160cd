# A Prefect server, a Dask scheduler with two workers, an S3 server and the schedules.
# Put S3_ACCESS_KEY, S3_SECRET_KEY and PREFECT_LOGIN (user:password) into infra/.env; none has a default.
name: sensemill

x-s3-login: &s3-login
  AWS_ACCESS_KEY_ID: ${S3_ACCESS_KEY:?choose an S3 access key}
  AWS_SECRET_ACCESS_KEY: ${S3_SECRET_KEY:?choose an S3 secret key}

x-store: &store
  <<: *s3-login
  AWS_ENDPOINT_URL: http://s3:8333
  AWS_REGION: us-east-1
  SENSEMILL_STORE: s3://sensemill/store

x-sensemill: &sensemill
  build: { context: .., dockerfile: infra/Dockerfile }
  restart: unless-stopped

services:
  s3:
    image: chrislusf/seaweedfs:4.18
    command: server -dir=/data -s3 -master.telemetry=false -master.volumeSizeLimitMB=1024 -volume.max=0
    environment: *s3-login
    ports: ["127.0.0.1:8333:8333"]
    volumes: [s3:/data]
    restart: unless-stopped

  bucket:
    image: chrislusf/seaweedfs:4.18
    entrypoint: [sh, -c, "echo 's3.bucket.create -name sensemill' | weed shell -master=s3:9333"]
    depends_on: [s3]
    restart: on-failure

  prefect:
    <<: *sensemill
    command: prefect server start --host 0.0.0.0
    environment:
      PREFECT_SERVER_API_AUTH_STRING: ${PREFECT_LOGIN:?choose user:password for Prefect}
      PREFECT_SERVER_UI_API_URL: http://127.0.0.1:4200/api
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:4200/api/health')"]
      interval: 5s
      retries: 24
    ports: ["127.0.0.1:4200:4200"]
    volumes: [prefect:/home/sensemill/.prefect]

  # Dask runs whatever a client sends, so its port is not published.
  scheduler:
    <<: *sensemill
    command: dask scheduler --no-dashboard

  worker:
    <<: *sensemill
    command: dask worker tcp://scheduler:8786 --nthreads 1 --memory-limit 0 --no-dashboard
    environment: *store
    deploy: { replicas: 2 }
    depends_on: [scheduler]

  schedule:
    <<: *sensemill
    command: sensemill schedule --scheduler tcp://scheduler:8786
    environment:
      <<: *store
      PREFECT_API_URL: http://prefect:4200/api
      PREFECT_API_AUTH_STRING: ${PREFECT_LOGIN:?choose user:password for Prefect}
    volumes:
      - { type: bind, source: ../sensemill.toml, target: /home/sensemill/sensemill.toml, read_only: true }
      - downloads:/home/sensemill/.cache
    depends_on:
      prefect: { condition: service_healthy }
      bucket: { condition: service_completed_successfully }
      worker: { condition: service_started }

volumes:
  s3:
  prefect:
  downloads:
