# One replica on one GPU. Reach it with: kubectl port-forward deployment/truemap 8000
# It has no keys, so the policy below lets no other pod in. Set TRUEMAP_API_KEYS before you open it.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: truemap
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: 50Gi
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: truemap
spec:
  replicas: 1
  strategy:
    type: Recreate # one service at a time may use a data folder
  selector:
    matchLabels: { app: truemap }
  template:
    metadata:
      labels: { app: truemap }
    spec:
      enableServiceLinks: false # they would set TRUEMAP_PORT to a URL
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
      containers:
        - name: truemap
          image: truemap:0.2.0
          env:
            - name: NAMESPACE
              valueFrom: { fieldRef: { fieldPath: metadata.namespace } }
            - name: TRUEMAP_ALLOWED_HOSTS # the Service's names; add that of your ingress
              value: truemap,truemap.$(NAMESPACE),truemap.$(NAMESPACE).svc,truemap.$(NAMESPACE).svc.cluster.local
            - { name: TRUEMAP_OPEN_ACCESS, value: "true" }
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
          ports:
            - { name: http, containerPort: 8000 }
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 10
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            timeoutSeconds: 10
          resources:
            requests: { cpu: "4", memory: 8Gi }
            limits: { cpu: "4", memory: 16Gi, nvidia.com/gpu: 1 }
          volumeMounts:
            - { name: state, mountPath: /data, subPath: data }
            - { name: state, mountPath: /cache, subPath: cache }
            - { name: tmp, mountPath: /tmp }
      volumes:
        - name: state
          persistentVolumeClaim: { claimName: truemap }
        - name: tmp
          emptyDir: {}
---
apiVersion: v1
kind: Service
metadata:
  name: truemap
spec:
  selector: { app: truemap }
  ports:
    - { name: http, port: 8000, targetPort: http }
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: truemap
spec:
  podSelector:
    matchLabels: { app: truemap }
  policyTypes: [Ingress]
