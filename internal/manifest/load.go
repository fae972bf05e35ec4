package manifest

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Load is [Reader.Load] for files that hold nothing but sound objects.
func Load(paths []string, stdin io.Reader) ([]Document, error) { return Reader{}.Load(paths, stdin) }

// Load reads what a user named with -f: files, folders, and "-" for stdin. Of
// a folder it reads, as kubectl does, the YAML and JSON files directly in it.
func (r Reader) Load(paths []string, stdin io.Reader) ([]Document, error) {
	var all []Document
	for _, path := range paths {
		files, err := filesAt(path)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			documents, err := r.readFile(file, stdin)
			if err != nil {
				return nil, err
			}
			all = append(all, documents...)
		}
	}
	return all, nil
}

func filesAt(path string) ([]string, error) {
	if info, err := os.Stat(path); path == "-" || err != nil || !info.IsDir() {
		return []string{path}, nil //nolint:nilerr // Opening the file reports it.
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return nil, err
	}
	var files []string
	for _, entry := range entries {
		name := entry.Name()
		if slices.Contains([]string{"kustomization.yaml", "kustomization.yml", "Kustomization"}, name) {
			return nil, fmt.Errorf("%s: the folder has a %s, so its files alone may not be what is applied; pipe the output of \"kubectl kustomize %[1]s\" to -f -", path, name)
		}
		isManifest := slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(name)))
		if isManifest && !entry.IsDir() && !strings.HasPrefix(name, ".") {
			files = append(files, filepath.Join(path, name))
		}
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("%s: the folder has no .yaml, .yml or .json file; name the folder that holds them", path)
	}
	return files, nil
}

func (r Reader) readFile(name string, stdin io.Reader) ([]Document, error) {
	if name == "-" {
		return r.read("stdin", stdin)
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return r.read(name, file)
}
