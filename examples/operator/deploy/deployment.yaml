apiVersion: apps/v1
kind: Deployment
metadata: {name: trafficshift, namespace: trafficshift}
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: trafficshift}
  template:
    metadata:
      labels: {app.kubernetes.io/name: trafficshift}
    spec:
      serviceAccountName: trafficshift
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: operator
          # No image is published: build ../Dockerfile and name yours here.
          image: trafficshift-operator:dev
          args:
            - --leader-elect
            - --metrics-bind-address=:8080
            - --health-probe-bind-address=:8081
          ports:
            - {name: metrics, containerPort: 8080}
            - {name: probes, containerPort: 8081}
          livenessProbe:
            httpGet: {path: /healthz, port: probes}
          readinessProbe:
            httpGet: {path: /readyz, port: probes}
          resources:
            requests: {cpu: 50m, memory: 128Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
