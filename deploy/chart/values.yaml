image:
  # Required: where you pushed the image that the Dockerfile builds.
  repository: ""
  # The chart's appVersion if empty.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

# A Secret that you make. Each of its keys becomes a variable: MEMSTREAM_DATABASE_URL, MEMSTREAM_REDIS_URL,
# MEMSTREAM_BOOTSTRAP_KEY and any provider's key.
secretName: memstream

# Other variables for every pod, such as MEMSTREAM_LLM.
env: {}

# A ReadWriteMany claim for the models. Without one, each pod that runs a model fetches it as it starts.
modelCacheClaim: ""

api:
  replicas: 2
  resources:
    requests: { cpu: 500m, memory: 1Gi }

# What every stage has, unless its entry under `stages` says otherwise.
worker:
  # At least 1, since workers also run the clocks and put lost entries back. With KEDA, the fewest.
  replicas: 1
  # With KEDA: the most replicas, and the entries of a stream that one replica is expected to work off.
  maxReplicas: 4
  backlogPerReplica: 500
  resources:
    requests: { cpu: 100m, memory: 128Mi }
    limits: { memory: 512Mi }

stages:
  classify:
    resources: # with an LLM it runs the local reader, to tell small talk
      limits: { memory: 3Gi }
  extract:
    maxReplicas: 8
    backlogPerReplica: 100
    resources: &model
      requests: { cpu: "1", memory: 768Mi }
      limits: { memory: 3Gi } # converting a model, once, takes far more than running it
  embed:
    maxReplicas: 8
    resources: *model
  deduplicate:
    resources: *model
  consolidate: {}
  decay:
    maxReplicas: 2

keda:
  enabled: false
  # KEDA cannot read a URL, so it is told again where Redis is.
  redis:
    # Required: host:port, as KEDA's own namespace reaches it.
    address: ""
    database: 0
    tls: false
    # Keys of the Secret. Empty where Redis asks for none.
    usernameKey: ""
    passwordKey: REDIS_PASSWORD

# A PodMonitor and the alerts, for the Prometheus Operator.
monitoring:
  enabled: false
  # The labels by which your Prometheus selects them.
  labels: {}

nodeSelector: {}
tolerations: []
affinity: {}
