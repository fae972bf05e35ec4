metadata:
  annotations:
    alb.example/actions.shop: '{"ForwardConfig":{"TargetGroups":[{"ServiceName":"shop-stable","ServicePort":"80","Weight":999},{"ServiceName":"shop-canary","ServicePort":"80","Weight":0}]},"Type":"forward"}'
    alb.example/actions.web: '{"forwardConfig":{"TargetGroupStickinessConfig":{"Enabled":true,"DurationSeconds":60},"targetGroups":[{"serviceName":"web-stable","servicePort":"http","weight":60},{"targetGroupARN":"arn:other","weight":10},{"ServiceName":"web-canary","ServicePort":"80","Weight":20},{"ServiceName":"web-baseline","ServicePort":"80","Weight":10}]},"future":1,"type":"forward"}'
    alb.example/actions.web-testers: '{"ForwardConfig":{"TargetGroupStickinessConfig":{"Enabled":true,"DurationSeconds":60},"TargetGroups":[{"ServiceName":"web-canary","ServicePort":"80","Weight":100}]},"Type":"forward"}'
    alb.example/conditions.web: '[{"field":"http-request-method","httpRequestMethodConfig":{"values":["GET"]}}]'
    alb.example/conditions.web-testers: '[{"field":"http-request-method","httpRequestMethodConfig":{"values":["GET"]}},{"field":"http-header","httpHeaderConfig":{"httpHeaderName":"x-a","values":["1","2"]}},{"field":"http-header","httpHeaderConfig":{"httpHeaderName":"x-b","values":["\"*"]}}]'
    trafficshift/added: '{"prod/shop":{"stable":{"service":"shop-stable"},"canary":{"service":"shop-canary"},"prefix":"alb.example","action":"shop"},"prod/web":{"routes":["web-testers"],"arms":[{"service":"web-baseline"}],"stable":{"service":"web-stable"},"canary":{"service":"web-canary"},"prefix":"alb.example","action":"web"}}'
  name: edge
  namespace: prod
spec:
  rules:
  - http:
      paths:
      - backend:
          service:
            name: shop
            port:
              name: use-annotation
        path: /shop
        pathType: Prefix
      - backend:
          service:
            name: web-testers
            port:
              name: use-annotation
        path: /
        pathType: Prefix
      - backend:
          service:
            name: web
            port:
              name: use-annotation
        path: /
        pathType: Prefix
  - host: b.example
    http:
      paths:
      - backend:
          service:
            name: direct
            port:
              number: 80
        path: /
        pathType: Prefix
status:
  loadBalancer: {}
