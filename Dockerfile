# The API and the workers. Postgres and Kafka run in containers of their own: see docker-compose.yml.
FROM python:3.11-slim

RUN --mount=target=/source pip install --no-cache-dir -c /source/constraints.txt /source

# A new volume takes its owner from the folder it is mounted on.
RUN useradd --create-home --uid 10001 turnlog && install -d -o turnlog -g turnlog /home/turnlog/.cache
USER turnlog
WORKDIR /home/turnlog
ENV PYTHONUNBUFFERED=1

EXPOSE 8420
ENTRYPOINT ["turnlog"]
CMD ["serve", "--host", "0.0.0.0"]
