# Build from the repository's root: docker build -f infra/Dockerfile .
FROM python:3.11-slim

RUN pip install --no-cache-dir torch==2.13.0 --index-url https://download.pytorch.org/whl/cpu
COPY . /src
RUN pip install --no-cache-dir /src && rm -r /src

RUN useradd --create-home sensemill && install -d -o sensemill /home/sensemill/.cache /home/sensemill/.prefect
USER sensemill
WORKDIR /home/sensemill
ENV DO_NOT_TRACK=1 PREFECT_SERVER_ANALYTICS_ENABLED=false HF_HUB_DISABLE_TELEMETRY=1
CMD ["sensemill", "--help"]
