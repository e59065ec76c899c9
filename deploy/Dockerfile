# The guide's service in docker-compose.yml.
FROM python:3.12-slim
COPY pyproject.toml README.md LICENSE /source/
COPY cypher /source/cypher
COPY loader /source/loader
COPY recommender /source/recommender
RUN pip install --no-cache-dir /source && useradd --create-home enfilade
USER enfilade
ENV ENFILADE_HOME=/home/enfilade/museum
ENTRYPOINT ["enfilade"]
CMD ["serve", "--host", "0.0.0.0"]
