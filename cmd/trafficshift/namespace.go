package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/trafficshift/trafficshift/cmd/trafficshift/internal/lint"
	"github.com/trafficshift/trafficshift/internal/inventory"
	"github.com/trafficshift/trafficshift/internal/manifest"
	"github.com/trafficshift/trafficshift/traffic"
)

// maxNamespaceGuesses bounds the work of [misplaced].
const maxNamespaceGuesses = 3

// inNamespace puts the objects that name no namespace in one, as kubectl -n does.
func inNamespace(documents []manifest.Document, namespace string) []manifest.Document {
	placed := slices.Clone(documents)
	for i, d := range placed {
		if d.Object.GetNamespace() == "" {
			placed[i].Object = d.Object.DeepCopy()
			placed[i].Object.SetNamespace(namespace)
		}
	}
	return placed
}

// misplaced returns one finding in place of some errors, if they all come of the namespace that
// was assumed for a Rollout which names none. It returns nil otherwise.
func misplaced(ctx context.Context, documents []manifest.Document, inv *inventory.Inventory) []lint.Finding {
	first := slices.IndexFunc(documents, func(d manifest.Document) bool { return d.Object.GetKind() == "Rollout" && !inventory.Ignores(d) })
	if documents[first].Object.GetNamespace() != "" {
		return nil
	}
	tried := []string{inv.Rollouts[0].Namespace}
	for item := range inv.Items {
		namespace := item.Object.GetNamespace()
		if namespace == "" || slices.Contains(tried, namespace) || len(tried) > maxNamespaceGuesses {
			continue
		}
		if tried = append(tried, namespace); isSound(ctx, inNamespace(documents, namespace)) {
			finding := lint.Finding{Severity: lint.Error, Invalid: true, File: documents[first].File, Document: documents[first].Index, Problem: traffic.Problem{
				Object: inventory.RefOf(inv.Rollouts[0]), Field: "metadata.namespace",
				Detail: fmt.Sprintf("is missing, so it was taken to be %s, and the manifests work only in that of %s", tried[0], item.Ref()),
				Fix:    fmt.Sprintf("pass --namespace %s if they are applied there, or write it in", namespace),
			}}
			for _, ro := range inv.Rollouts {
				finding.Rollouts = append(finding.Rollouts, inventory.RefOf(ro))
			}
			return []lint.Finding{finding}
		}
	}
	return nil
}

func isSound(ctx context.Context, documents []manifest.Document) bool {
	inv, err := inventory.New(documents)
	if err != nil {
		return false
	}
	findings, err := lint.Check(ctx, inv)
	return err == nil && !slices.ContainsFunc(findings, isInvalid)
}
