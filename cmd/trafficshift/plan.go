package main

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/cli/inventory"
	"github.com/trafficshift/trafficshift/internal/cli/manifest"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout"
	"github.com/trafficshift/trafficshift/traffic"
)

func planCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "plan -f DUMP",
		Short: "Show what would be written next for each Rollout, and what it waits for",
		Example: `  kubectl get rollouts,replicasets,services,virtualservices,destinationrules \
    -o yaml --show-managed-fields | trafficshift plan -f -`,
	}
	var options rollout.Options
	at := cmd.Flags().String("now", "", "plan as of this `time`, such as 2026-01-02T15:04:05Z (default: the present)")
	cmd.Flags().DurationVar(&options.Settle, "settle", 2*time.Second, "the controller's --settle")
	cmd.Flags().DurationVar(&options.ALBSettle, "alb-settle", time.Minute, "the controller's --alb-settle")
	return withFiles(cmd, func(documents []manifest.Document) (report, error) {
		now, err := parseNow(*at)
		if err != nil {
			return nil, err
		}
		inv, err := inventory.New(documents)
		if err != nil {
			return nil, err
		}
		r := &planReport{Format: jsonFormat, Now: now}
		for _, ro := range inv.Rollouts {
			p, err := planFor(cmd.Context(), inv, ro, now, options)
			if err != nil {
				item, _ := inv.Find(inventory.RefOf(ro))
				return nil, fmt.Errorf("%s: %w", item.Document, err)
			}
			r.Plans = append(r.Plans, p)
		}
		return r, nil
	})
}

func parseNow(text string) (time.Time, error) {
	if text == "" {
		return time.Now().UTC(), nil
	}
	now, err := time.Parse(time.RFC3339, text)
	if err != nil {
		return now, fmt.Errorf("--now: found %q; write a time with its zone, such as 2026-01-02T15:04:05Z", text)
	}
	return now.UTC(), nil
}

type planReport struct {
	Format int           `json:"format"`
	Now    time.Time     `json:"now"`
	Plans  []rolloutPlan `json:"plans"`
}

type rolloutPlan struct {
	Rollout patch.Ref `json:"rollout"`
	// Phase is the one in the input.
	Phase               v1alpha1.RolloutPhase `json:"phase,omitempty"`
	Notes               []string              `json:"notes,omitempty"`
	Guards              []patch.Guard         `json:"guards"`
	Writes              []patch.Write         `json:"writes"`
	Waits               []traffic.Wait        `json:"waits"`
	RequeueAfterSeconds float64               `json:"requeueAfterSeconds,omitempty"`
}

func planFor(ctx context.Context, inv *inventory.Inventory, ro *v1alpha1.Rollout, now time.Time, options rollout.Options) (rolloutPlan, error) {
	state, err := rollout.Gather(ctx, inv, ro)
	if err != nil {
		return rolloutPlan{}, err
	}
	// The question is what this Rollout's own controller would do.
	options.InstanceID = ro.Labels[v1alpha1.InstanceIDLabel]
	plan, err := rollout.Next(state, now, options)
	p := rolloutPlan{
		Rollout:             inventory.RefOf(ro),
		Phase:               ro.Status.Phase,
		Guards:              append([]patch.Guard{}, plan.Changes.Guards...),
		Writes:              append([]patch.Write{}, plan.Changes.Writes...),
		Waits:               append([]traffic.Wait{}, plan.Waits...),
		RequeueAfterSeconds: plan.RequeueAfter.Seconds(),
	}
	owned, _ := inv.Read(ctx, patch.Query{Ref: patch.Ref{Kind: "ReplicaSet", Namespace: ro.Namespace}, Controller: ro.UID})
	if len(owned) == 0 && ro.Status.Replicas > 0 {
		p.Notes = append(p.Notes, "the status counts pods, but the input has none of this Rollout's ReplicaSets, so this is the plan for having lost them; add replicasets to the dump")
	}
	return p, err
}

func (r *planReport) fine() bool {
	return !slices.ContainsFunc(r.Plans, func(p rolloutPlan) bool {
		return slices.ContainsFunc(p.Waits, func(w traffic.Wait) bool { return w.Reason == traffic.WaitInvalidSpec })
	})
}

func (r *planReport) writeText(out *bytes.Buffer) error {
	for i, p := range r.Plans {
		if i > 0 {
			line(out, "")
		}
		p.writeText(out)
	}
	return nil
}

func (p rolloutPlan) writeText(out *bytes.Buffer) {
	if p.Phase == "" {
		line(out, "%s", p.Rollout)
	} else {
		line(out, "%s (%s)", p.Rollout, p.Phase)
	}
	for _, note := range p.Notes {
		line(out, "  note    %s", note)
	}
	for _, guard := range p.Guards {
		if guard.ResourceVersion == "" {
			line(out, "  guard   %s does not exist", guard.Object)
		} else {
			line(out, "  guard   %s is unchanged", guard.Object)
		}
	}
	for _, w := range p.Writes {
		line(out, "  %-7s %s: %s", w.Verb, strings.TrimSpace(w.Target.String()+" "+w.Subresource), w.Reason)
		for _, event := range w.Events {
			line(out, "          event: %s %s: %s", event.Type, event.Reason, event.Message)
		}
	}
	for _, wait := range p.Waits {
		line(out, "  wait    %s: %s", wait.Reason, wait.Message)
	}
	switch {
	case len(p.Writes) > 0:
		line(out, "  then    plan again")
	case p.RequeueAfterSeconds > 0:
		line(out, "  then    plan again on any change, or in %gs", p.RequeueAfterSeconds)
	default:
		line(out, "  nothing to write until something changes")
	}
}
