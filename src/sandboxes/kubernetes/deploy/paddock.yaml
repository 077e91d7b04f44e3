# What Paddock needs in a namespace:
#   kubectl apply -n NAMESPACE -f paddock.yaml
#   kubectl create rolebinding paddock -n NAMESPACE --role paddock --user YOU
# Give Paddock a namespace of its own: whoever may create pods in one can read its Secrets through them.

apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: paddock
rules:
  - apiGroups: [""]
    resources: [pods]
    verbs: [create, get, list, watch, delete]
  # A WebSocket is a GET, and newer clusters also ask for create.
  - apiGroups: [""]
    resources: [pods/exec]
    verbs: [get, create]
  - apiGroups: [""]
    resources: [persistentvolumeclaims]
    verbs: [create, get, delete]
---
# For network = "none" and "allow-list", and for inspecting.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: paddock-closed
spec:
  podSelector:
    matchLabels: { paddock.network: closed }
  policyTypes: [Ingress, Egress]
---
# For network = "open": names, and every address but the link-local ones, where clouds hand out credentials.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: paddock-open
spec:
  podSelector:
    matchLabels: { paddock.network: open }
  policyTypes: [Ingress, Egress]
  egress:
    - ports: [{ port: 53, protocol: UDP }, { port: 53, protocol: TCP }]
    - to:
        - ipBlock: { cidr: 0.0.0.0/0, except: [169.254.0.0/16] }
        - ipBlock: { cidr: "2000::/3" }
---
# Paddock checks that a closed pod cannot reach one of these, and that another of these can.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: paddock-probe
spec:
  podSelector:
    matchLabels: { paddock.network: probe }
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - podSelector:
            matchExpressions: [{ key: paddock.network, operator: Exists }]
  egress:
    - to:
        - podSelector:
            matchLabels: { paddock.network: probe }
