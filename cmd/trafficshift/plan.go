package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/inventory"
	"github.com/trafficshift/trafficshift/internal/manifest"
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
	cmd.Flags().DurationVar(&options.Settle, "settle", defaultSettle, "the controller's --settle")
	cmd.Flags().DurationVar(&options.ALBSettle, "alb-settle", defaultALBSettle, "the controller's --alb-settle")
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
			view := &inventory.View{Inventory: inv, Rollout: ro}
			p, err := planFor(cmd.Context(), view, now, options)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", view.Item().Document, err)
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
	Groups              []patch.Group         `json:"groups,omitempty"`
	Waits               []traffic.Wait        `json:"waits"`
	RequeueAfterSeconds float64               `json:"requeueAfterSeconds,omitempty"`
	HandBackWaits       []string              `json:"handBackWaits,omitempty"`
}

func planFor(ctx context.Context, view *inventory.View, now time.Time, options rollout.Options) (rolloutPlan, error) {
	ro := view.Rollout
	state, err := rollout.Gather(ctx, view, ro)
	if err != nil {
		return rolloutPlan{}, err
	}
	// The question is what this Rollout's own controller would do.
	options.InstanceID = ro.Labels[v1alpha1.InstanceIDLabel]
	plan, err := rollout.Next(state, now, options)
	if err != nil {
		return rolloutPlan{}, err
	}
	p := rolloutPlan{
		Rollout:             inventory.RefOf(ro),
		Phase:               ro.Status.Phase,
		Notes:               notes(view),
		Groups:              plan.Changes.Groups,
		Guards:              append([]patch.Guard{}, plan.Changes.Guards...),
		Writes:              append([]patch.Write{}, plan.Changes.Writes...),
		Waits:               append([]traffic.Wait{}, plan.Waits...),
		RequeueAfterSeconds: plan.RequeueAfter.Seconds(),
	}
	p.HandBackWaits, err = rollout.HandBackWaits(state)
	return p, err
}

func (r *planReport) asJSON() any { return r }

func (r *planReport) verdict() error {
	return findingIf(slices.ContainsFunc(r.Plans, func(p rolloutPlan) bool {
		return slices.ContainsFunc(p.Waits, func(w traffic.Wait) bool { return w.Reason == traffic.WaitInvalidSpec })
	}))
}
