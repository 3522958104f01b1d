//go:build integration

package prow

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
	"golang.org/x/sync/errgroup"
)

func getServerAddress(t *testing.T, variable string) string {
	t.Helper()
	if os.Getenv(variable) == "" {
		t.Fatalf("%s is not set: run .ci/run", variable)
	}
	return os.Getenv(variable)
}

// upload stores two builds through put, and returns the files of the first.
// Logs are gzip-encoded, as Prow uploads them.
func upload(t *testing.T, bucket string, logs int, put func(name, encoding string, data []byte) error) map[string]string {
	t.Helper()
	files := map[string]string{buildLog: "make: *** [e2e] Error 1\n", "artifacts/e2e kube:admin+1%.xml": "<testsuite/>"}
	for i := range logs {
		files[fmt.Sprintf("artifacts/pods/%d.log", i)] = fmt.Sprintln("pod", i)
	}
	objects := map[string]string{}
	root := addBuild(objects, 70, 12, "h1", "FAILURE")
	addBuild(objects, 71, 12, "h1", "SUCCESS")
	for name, content := range files {
		objects[root+"/"+name] = content
	}
	var group errgroup.Group
	group.SetLimit(8)
	for name, content := range objects {
		group.Go(func() error {
			if !strings.HasSuffix(name, buildLog) {
				return put(name, "", []byte(strings.Replace(content, "gs://ci", bucket, 1)))
			}
			var packed bytes.Buffer
			w := gzip.NewWriter(&packed)
			fmt.Fprint(w, content)
			w.Close()
			return put(name, "gzip", packed.Bytes())
		})
	}
	if err := group.Wait(); err != nil {
		t.Fatal(err)
	}
	return files
}

func checkBuilds(t *testing.T, f *Fetcher, bucket string, expected map[string]string) {
	t.Helper()
	source := fetchOne(t, f, bucket+"/pr-logs/directory/e2e/70.txt")
	if actual := readFiles(t, source); !maps.Equal(actual, expected) || source.Job.Commit != "h1" || len(source.Job.Problems) > 0 {
		t.Errorf("actual %d files of %d, the log %q, and %+v", len(actual), len(expected), actual[buildLog], source.Job)
	}
	for _, job := range []string{"/" + presubmit, "/pr-logs/directory/e2e"} {
		if actual := formatRunIDs(listAll(t, f, bucket+job, 0)); actual != "71 70" {
			t.Errorf("%s lists %s", job, actual)
		}
	}
	if related, err := f.ListRelated(t.Context(), bucket+"/"+presubmit, 0); formatRunIDs(related) != "71" {
		t.Errorf("related: %s, %v", formatRunIDs(related), err)
	}
	if _, err := f.Fetch(t.Context(), bucket+"/logs/e2e/1"); err == nil || !strings.Contains(err.Error(), bucket+"/logs/e2e/1: 404") {
		t.Errorf("a missing build gives %v", err)
	}
}

// overOnePage is more objects than either server lists at once.
const overOnePage = 1010

func TestFakeGCSServer(t *testing.T) {
	server := getServerAddress(t, "FLAKESIFT_TEST_GCS")
	post := func(path, kind string, data []byte) error {
		resp, err := http.Post(server+path, kind, bytes.NewReader(data))
		if err != nil {
			return err
		}
		if resp.StatusCode != http.StatusOK && resp.StatusCode != http.StatusConflict {
			err = fmt.Errorf("%s: %s", path, resp.Status)
		}
		resp.Body.Close()
		return err
	}
	if err := post("/storage/v1/b", "application/json", []byte(`{"name": "builds"}`)); err != nil {
		t.Fatal(err)
	}
	expected := upload(t, "gs://builds", overOnePage, func(name, encoding string, data []byte) error {
		query := url.Values{"uploadType": {"media"}, "name": {name}, "contentEncoding": {encoding}}
		return post("/upload/storage/v1/b/builds/o?"+query.Encode(), "text/plain", data)
	})
	checkBuilds(t, newFetcher(map[string]string{"STORAGE_EMULATOR_HOST": strings.TrimPrefix(server, "http://")}), "gs://builds", expected)
}

func TestSeaweedFS(t *testing.T) {
	server := getServerAddress(t, "FLAKESIFT_TEST_S3")
	admin, err := minio.New(strings.TrimPrefix(server, "http://"), &minio.Options{Creds: credentials.NewStaticV4("tester", "secret", "")})
	if err != nil {
		t.Fatal(err)
	}
	fill := func(bucket string, logs int) map[string]string {
		if exists, _ := admin.BucketExists(t.Context(), bucket); !exists {
			if err := admin.MakeBucket(t.Context(), bucket, minio.MakeBucketOptions{}); err != nil {
				t.Fatal(err)
			}
		}
		return upload(t, "s3://"+bucket, logs, func(name, encoding string, data []byte) error {
			_, err := admin.PutObject(t.Context(), bucket, name, bytes.NewReader(data), int64(len(data)),
				minio.PutObjectOptions{ContentEncoding: encoding, DisableContentSha256: true})
			return err
		})
	}
	profiles := filepath.Join(t.TempDir(), "credentials")
	if err := os.WriteFile(profiles, []byte("[ci]\naws_access_key_id = tester\naws_secret_access_key = secret\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	with := func(env map[string]string) *Fetcher {
		env["AWS_ENDPOINT_URL"], env["AWS_SHARED_CREDENTIALS_FILE"] = server, profiles
		return newFetcher(env)
	}
	checkBuilds(t, with(map[string]string{}), "s3://public", fill("public", overOnePage))
	private := fill("private", 1)
	checkBuilds(t, with(map[string]string{"AWS_ACCESS_KEY_ID": "tester", "AWS_SECRET_ACCESS_KEY": "secret"}), "s3://private", private)
	checkBuilds(t, with(map[string]string{"AWS_PROFILE": "ci"}), "s3://private", private)
	if _, err := with(map[string]string{}).Fetch(t.Context(), "s3://private/"+presubmit); err == nil || !strings.Contains(err.Error(), "it needs s3:ListBucket") {
		t.Errorf("without credentials: %v", err)
	}
}
