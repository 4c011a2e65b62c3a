# A cluster on a Postgres database and an S3 bucket of yours. Push both images where the nodes find them, and:
#   kubectl create secret generic truemap --from-env-file=secrets.env
#   aws s3api put-bucket-lifecycle-configuration --bucket your-bucket \
#     --lifecycle-configuration file://deploy/s3-lifecycle.json    (this replaces the bucket's other rules)
#   kubectl apply -f deploy/cluster.kubernetes.yaml
# secrets.env sets TRUEMAP_API_KEYS, TRUEMAP_DATABASE_URL, AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.
apiVersion: v1
kind: ConfigMap
metadata:
  name: truemap
data:
  TRUEMAP_BLOB_URL: s3://your-bucket/truemap
  AWS_REGION: us-east-1
  TRUEMAP_MEMORY_GB: "16" # the vector workers' limit, by which the API judges whether a job fits
---
apiVersion: v1
kind: Service
metadata:
  name: truemap
spec:
  selector: { app: truemap, part: api }
  ports:
    - { name: http, port: 8000, targetPort: http }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: truemap-api
spec:
  minAvailable: 1
  selector:
    matchLabels: { app: truemap, part: api }
---
# These read uploads and draw figures, and keep nothing.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: truemap-api
spec:
  replicas: 2
  selector:
    matchLabels: { app: truemap, part: api }
  template:
    metadata:
      labels: { app: truemap, part: api }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false # they would set TRUEMAP_PORT to a URL
      securityContext: { runAsNonRoot: true, fsGroup: 10001, seccompProfile: { type: RuntimeDefault } }
      containers:
        - name: truemap
          image: truemap:0.2.0-cpu
          lifecycle:
            preStop: { exec: { command: [sleep, "3"] } } # until the Service stops sending requests here
          env:
            - name: NAMESPACE
              valueFrom: { fieldRef: { fieldPath: metadata.namespace } }
            - name: TRUEMAP_ALLOWED_HOSTS # the Service's names; add that of your ingress
              value: truemap,truemap.$(NAMESPACE),truemap.$(NAMESPACE).svc,truemap.$(NAMESPACE).svc.cluster.local
          envFrom:
            - configMapRef: { name: truemap }
            - secretRef: { name: truemap }
          ports:
            - { name: http, containerPort: 8000 }
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
          startupProbe: { httpGet: { path: /healthz, port: http }, periodSeconds: 2, failureThreshold: 150 }
          livenessProbe: { httpGet: { path: /healthz, port: http }, timeoutSeconds: 10 }
          readinessProbe: { httpGet: { path: /readyz, port: http }, timeoutSeconds: 10 }
          resources:
            requests: { cpu: "1", memory: 2Gi }
            limits: { cpu: "2", memory: 8Gi }
          volumeMounts:
            - { name: cache, mountPath: /cache }
            - { name: tmp, mountPath: /tmp }
      volumes:
        - { name: cache, emptyDir: {} }
        - { name: tmp, emptyDir: {} }
---
# Small reports and checks. Without GPUs, add long and mesh to these queues and delete the next Deployment.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: truemap-cpu-worker
spec:
  replicas: 2
  selector:
    matchLabels: { app: truemap, part: cpu-worker }
  template:
    metadata:
      labels: { app: truemap, part: cpu-worker }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false # they would set TRUEMAP_PORT to a URL
      securityContext: { runAsNonRoot: true, fsGroup: 10001, seccompProfile: { type: RuntimeDefault } }
      containers:
        - name: truemap
          image: truemap:0.2.0-cpu
          args: [worker, --queues, quick]
          envFrom:
            - configMapRef: { name: truemap }
            - secretRef: { name: truemap }
          ports:
            - { name: http, containerPort: 8000 }
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
          startupProbe: { httpGet: { path: /healthz, port: http }, periodSeconds: 2, failureThreshold: 150 }
          livenessProbe: { httpGet: { path: /healthz, port: http }, timeoutSeconds: 10 }
          readinessProbe: { httpGet: { path: /readyz, port: http }, timeoutSeconds: 10 }
          resources:
            requests: { cpu: "4", memory: 8Gi }
            limits: { cpu: "4", memory: 16Gi }
          volumeMounts:
            - { name: cache, mountPath: /cache }
            - { name: tmp, mountPath: /tmp }
      volumes:
        - { name: cache, emptyDir: {} }
        - { name: tmp, emptyDir: {} }
---
# Meshes, and large reports and checks. The cores render, and the GPU does the rest.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: truemap-gpu-worker
spec:
  replicas: 1
  strategy:
    rollingUpdate: { maxSurge: 0, maxUnavailable: 1 } # a new pod needs the old one's GPU
  selector:
    matchLabels: { app: truemap, part: gpu-worker }
  template:
    metadata:
      labels: { app: truemap, part: gpu-worker }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false # they would set TRUEMAP_PORT to a URL
      securityContext: { runAsNonRoot: true, fsGroup: 10001, seccompProfile: { type: RuntimeDefault } }
      tolerations:
        - { key: nvidia.com/gpu, operator: Exists, effect: NoSchedule }
      containers:
        - name: truemap
          image: truemap:0.2.0
          args: [worker, --queues, "mesh,long", --device, cuda]
          envFrom:
            - configMapRef: { name: truemap }
            - secretRef: { name: truemap }
          ports:
            - { name: http, containerPort: 8000 }
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
          startupProbe: { httpGet: { path: /healthz, port: http }, periodSeconds: 2, failureThreshold: 150 }
          livenessProbe: { httpGet: { path: /healthz, port: http }, timeoutSeconds: 10 }
          readinessProbe: { httpGet: { path: /readyz, port: http }, timeoutSeconds: 10 }
          resources:
            requests: { cpu: "4", memory: 8Gi }
            limits: { cpu: "8", memory: 16Gi, nvidia.com/gpu: 1 }
          volumeMounts:
            - { name: cache, mountPath: /cache }
            - { name: tmp, mountPath: /tmp }
      volumes:
        - { name: cache, emptyDir: {} }
        - { name: tmp, emptyDir: {} }
