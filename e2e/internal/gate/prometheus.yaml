global: {scrape_interval: 1s}
scrape_configs:
  - job_name: pods
    kubernetes_sd_configs: [{role: pod, kubeconfig_file: kubeconfig}]
    relabel_configs:
      - {source_labels: [__meta_kubernetes_pod_label_rollouts_pod_template_hash], target_label: hash}
