package controller

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"
	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/analysis"
	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/kube/names"
	"github.com/trafficshift/trafficshift/internal/kube/store"
	"github.com/trafficshift/trafficshift/internal/providers"
)

const (
	// jobPrefix begins the keys of upstream's label and annotations.
	jobPrefix = "analysisrun.argoproj.io/"
	// slowestPoll is the longest time between two looks at a Job.
	slowestPoll = 5 * time.Second
	// leastTTLSeconds keeps a finished Job until it has been seen, by the next leader if need be.
	leastTTLSeconds = 600
)

// jobProvider measures by running a Job. It polls the few Jobs in flight, so
// that it need not cache, or be allowed to list, all those of a cluster.
type jobProvider struct {
	server       *apiServer
	fieldManager string
}

var notInName = regexp.MustCompile(`[^a-z0-9]+`)

// jobName is RUNUID.METRIC.N. A metric's name that does not fit gets a hash, so
// that two metrics never share a Job.
func jobName(run *v1alpha1.AnalysisRun, id analysis.ID) string {
	number, metric := strconv.Itoa(int(id.Number)), id.Metric
	room := validation.LabelValueMaxLength - len(run.UID) - len(number) - len("..")
	if len(metric) > room || len(validation.IsDNS1123Subdomain(metric)) > 0 {
		// The padding makes Cut add its hash, which is of the name as written.
		metric = names.Cut(metric+strings.Repeat("-", room), room)
		metric = strings.TrimLeft(notInName.ReplaceAllString(strings.ToLower(metric), "-"), "-")
	}
	return string(run.UID) + "." + metric + "." + number
}

func onJobs(request *rest.Request, run *v1alpha1.AnalysisRun) *rest.Request {
	return request.AbsPath("/apis/batch/v1").Namespace(run.Namespace).Resource("jobs").SetHeader("Content-Type", runtime.ContentTypeJSON)
}

func (p jobProvider) Measure(ctx context.Context, m Measurement) (reading analysis.Reading, err error) {
	name := jobName(m.Run, m.ID)
	if !wasCreated(m, name) {
		if err := p.create(ctx, m, name); err != nil && !apierrors.IsAlreadyExists(err) {
			return reading, fmt.Errorf("create Job %s: %w", name, err)
		}
	}
	reading.Metadata = map[string]string{"job-name": name, "job-namespace": m.Run.Namespace}
	m.Note(reading.Metadata)
	polls := wait.Backoff{Duration: slowestPoll / 8, Factor: 2, Steps: 10, Cap: slowestPoll}
	err = polls.DelayFunc().Until(ctx, true, true, func(ctx context.Context) (bool, error) {
		job, err := p.get(ctx, m.Run, name)
		if err == nil {
			reading.Phase, reading.Message, err = p.outcome(ctx, job)
		}
		// It may have failed, and an Error would run it again until it passed.
		if apierrors.IsNotFound(err) {
			reading.Phase, reading.Message = v1alpha1.AnalysisInconclusive, "Job "+name+" was deleted before its end was seen"
		}
		if errors.Is(err, errForeignJob) || apierrors.IsForbidden(err) {
			return false, fmt.Errorf("follow Job %s: %w", name, err)
		}
		// Any other error may pass, and the Job runs on meanwhile.
		return reading.Phase != "", nil
	})
	return reading, err
}

// wasCreated reports whether the stored status names the Job.
func wasCreated(m Measurement, name string) bool {
	return slices.ContainsFunc(m.Run.Status.MetricResults, func(result v1alpha1.MetricResult) bool {
		return slices.ContainsFunc(result.Measurements, func(taken v1alpha1.Measurement) bool { return taken.Metadata["job-name"] == name })
	})
}

func (p jobProvider) create(ctx context.Context, m Measurement, name string) error {
	config, err := providers.Decode[providers.Job](m.Config)
	if err != nil {
		return err
	}
	// The server would take as long as we over a quantity such as 1e-999999999.
	if err := store.Decode(edit.JSON(config.Spec), new(batchv1.JobSpec)); err != nil {
		return fmt.Errorf("spec.%w", err)
	}
	run, job := m.Run, &unstructured.Unstructured{Object: map[string]any{"apiVersion": "batch/v1", "kind": "Job", "spec": config.Spec}}
	if ttl, isSet := config.Spec["ttlSecondsAfterFinished"].(float64); isSet {
		config.Spec["ttlSecondsAfterFinished"] = max(ttl, leastTTLSeconds)
	}
	if err := unstructured.SetNestedField(config.Spec, string(run.UID), "template", "metadata", "labels", jobPrefix+"uid"); err != nil {
		return errors.New("spec.template.metadata.labels is not a map; correct it")
	}
	job.SetName(name)
	job.SetLabels(edit.With(config.Metadata.Labels, jobPrefix+"uid", string(run.UID)))
	job.SetAnnotations(edit.Merged(config.Metadata.Annotations, map[string]string{
		jobPrefix + "name": run.Name, jobPrefix + "namespace": run.Namespace, jobPrefix + "metric-name": m.Metric,
	}))
	job.SetOwnerReferences([]metav1.OwnerReference{kinds.AnalysisRun.Controller(run)})
	request := onJobs(p.server.metadata.Post(), run).Param("fieldManager", p.fieldManager).Body([]byte(edit.JSON(job.Object)))
	return doJSON(ctx, request, new(json.RawMessage))
}

var errForeignJob = errors.New("it has another owner")

func (p jobProvider) get(ctx context.Context, run *v1alpha1.AnalysisRun, name string) (*batchv1.Job, error) {
	var job batchv1.Job
	err := doJSON(ctx, onJobs(p.server.metadata.Get(), run).Name(name), &job)
	if err == nil && !kinds.AnalysisRun.Controls(run, &job) {
		err = errForeignJob
	}
	return &job, err
}

// outcome returns no phase while the Job may still end by itself.
func (p jobProvider) outcome(ctx context.Context, job *batchv1.Job) (v1alpha1.AnalysisPhase, string, error) {
	for _, c := range job.Status.Conditions {
		switch {
		case c.Status != corev1.ConditionTrue:
		case c.Type == batchv1.JobComplete:
			return v1alpha1.AnalysisSuccessful, "", nil
		case c.Type == batchv1.JobFailed:
			return v1alpha1.AnalysisFailed, strings.TrimSuffix("Job "+job.Name+" failed: "+c.Message, ": "), nil
		}
	}
	if job.Status.Active <= ptr.Deref(job.Status.Ready, 0) {
		return "", "", nil
	}
	var pods corev1.PodList
	err := doJSON(ctx, p.server.metadata.Get().AbsPath("/api/v1").Namespace(job.Namespace).Resource("pods").
		Param("labelSelector", labels.Set{batchv1.JobNameLabel: job.Name}.String()), &pods)
	for _, pod := range pods.Items {
		for _, container := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
			if waiting := container.State.Waiting; waiting != nil && slices.Contains([]string{"ImagePullBackOff", "InvalidImageName", "ErrImageNeverPull"}, waiting.Reason) {
				return v1alpha1.AnalysisInconclusive, fmt.Sprintf("Pod %s cannot pull the image %s: %s", pod.Name, container.Image, waiting.Reason), nil
			}
		}
	}
	return "", "", err
}

func (p jobProvider) Discard(ctx context.Context, run *v1alpha1.AnalysisRun, id analysis.ID) error {
	job, err := p.get(ctx, run, jobName(run, id))
	if err == nil && job.DeletionTimestamp == nil {
		options := metav1.DeleteOptions{
			TypeMeta:      metav1.TypeMeta{APIVersion: "v1", Kind: "DeleteOptions"},
			Preconditions: &metav1.Preconditions{UID: &job.UID}, PropagationPolicy: new(metav1.DeletePropagationForeground),
		}
		err = doJSON(ctx, onJobs(p.server.metadata.Delete(), run).Name(job.Name).Body([]byte(edit.JSON(options))), new(json.RawMessage))
	}
	if errors.Is(err, errForeignJob) || apierrors.IsNotFound(err) {
		return nil
	}
	return err
}
