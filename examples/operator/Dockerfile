# First: CGO_ENABLED=0 GOOS=linux go build -o operator .
# The binary has Mozilla's CA roots built in.
FROM scratch
COPY operator /operator
USER 65532
ENTRYPOINT ["/operator"]
