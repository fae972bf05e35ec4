// Package podtemplate identifies and compares pod templates.
package podtemplate

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"hash/fnv"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"github.com/trafficshift/trafficshift/internal/kube/edit"
)

// Encoded is a pod template as the bytes that are hashed.
type Encoded []byte

// Encode returns the template's JSON.
func Encode(template *corev1.PodTemplateSpec) Encoded { return Encoded(edit.JSON(template)) }

// Hash returns the value of the hash label, as upstream has it since 1.9.
func (e Encoded) Hash(collisions *int32) string {
	if collisions == nil {
		return HashBytes(e)
	}
	return HashBytes(binary.LittleEndian.AppendUint64(bytes.Clone(e), uint64(uint32(*collisions))))
}

// V18 returns the bytes that upstream 1.2 to 1.8 hashed. Quotes in strings
// are escaped, so only real keys can match.
func (e Encoded) V18() Encoded {
	old := bytes.ReplaceAll(e, []byte(`"metadata":{`), []byte(`"metadata":{"creationTimestamp":null,`))
	return bytes.ReplaceAll(old, []byte(`"creationTimestamp":null,}`), []byte(`"creationTimestamp":null}`))
}

// Digest tells apart templates whose hashes collide: with it, 64 bits must.
func (e Encoded) Digest() string {
	return strconv.FormatUint(uint64(crc32.ChecksumIEEE(e)), 36)
}

// Checksum recognises a template at a third of the cost of [Encode]. It may
// change with k8s.io/api, so only a match means anything.
func Checksum(template *corev1.PodTemplateSpec) string {
	// Marshal caches text in quantities, and so gets a copy. It cannot fail.
	data, _ := template.DeepCopy().Marshal()
	hash := fnv.New64a()
	hash.Write(data)
	return strconv.FormatUint(hash.Sum64(), 36)
}

// HashBytes returns a short hash that is fit for names and labels.
func HashBytes(data []byte) string {
	hash := fnv.New32a()
	hash.Write(data)
	digits := strconv.AppendUint(make([]byte, 0, 10), uint64(hash.Sum32()), 10)
	for i, digit := range digits {
		digits[i] = "456789bcdf"[digit-'0']
	}
	return string(digits)
}
