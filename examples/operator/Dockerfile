# First: CGO_ENABLED=0 GOOS=linux go build -o operator .
FROM scratch
COPY operator /operator
USER 65532
ENTRYPOINT ["/operator"]
