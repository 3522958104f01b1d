package bucket

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/http"
	"net/url"
	"sync/atomic"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"

	"github.com/flakesift/flakesift/internal/httpclient"
)

const s3RequiredAccess = "s3:ListBucket and s3:GetObject: set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE"

type s3 struct {
	name string
	// newCore returns a client that signs its requests for region.
	newCore func(region string) (*minio.Core, error)
	core    atomic.Pointer[minio.Core]
}

// NewS3 returns a bucket on AWS, or at AWS_ENDPOINT_URL. It is read anonymously
// if there are no credentials.
func NewS3(name string, client *http.Client, getenv func(string) string) (Bucket, error) {
	address := cmp.Or(getenv("AWS_ENDPOINT_URL_S3"), getenv("AWS_ENDPOINT_URL"), "https://s3.amazonaws.com")
	endpoint, err := url.Parse(address)
	if err != nil || endpoint.Scheme != "http" && endpoint.Scheme != "https" {
		return nil, fmt.Errorf("AWS_ENDPOINT_URL is %q, expected a URL such as https://s3.example", httpclient.SanitizeURL(address))
	}
	b := &s3{name: name, newCore: func(region string) (*minio.Core, error) {
		return minio.NewCore(endpoint.Host, &minio.Options{
			Creds:      newAWSCredentials(getenv),
			Secure:     endpoint.Scheme == "https",
			Region:     region,
			Transport:  client.Transport,
			MaxRetries: 1, // the transport retries, and switchRegion handles a wrong region
		})
	}}
	// With an empty region, minio requests the bucket's location.
	core, err := b.newCore(cmp.Or(getenv("AWS_REGION"), getenv("AWS_DEFAULT_REGION")))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", httpclient.SanitizeURL(address), err)
	}
	b.core.Store(core)
	return b, nil
}

// switchRegion moves to the bucket's region if err rejects the request's, and reports
// whether it did. minio does this itself only when no region is configured.
func (b *s3) switchRegion(err error) bool {
	response := minio.ToErrorResponse(err)
	if response.Region == "" || response.StatusCode == http.StatusNotFound {
		return false
	}
	core, err := b.newCore(response.Region)
	if err == nil {
		b.core.Store(core)
	}
	return err == nil
}

// newAWSCredentials leaves out the IAM provider, which probes the metadata service.
func newAWSCredentials(getenv func(string) string) *credentials.Credentials {
	if id := getenv("AWS_ACCESS_KEY_ID"); id != "" {
		return credentials.NewStaticV4(id, getenv("AWS_SECRET_ACCESS_KEY"), getenv("AWS_SESSION_TOKEN"))
	}
	profile := getenv("AWS_PROFILE")
	file := &credentials.FileAWSCredentials{Filename: getenv("AWS_SHARED_CREDENTIALS_FILE"), Profile: profile}
	if profile != "" {
		return credentials.New(file)
	}
	// A chain falls back to anonymous access, where the file alone would fail.
	return credentials.NewChainCredentials([]credentials.Provider{file})
}

func (b *s3) List(ctx context.Context, prefix string, shallow bool) iter.Seq2[Object, error] {
	return func(yield func(Object, error) bool) {
		options := minio.ListObjectsOptions{Prefix: prefix, Recursive: !shallow}
		for canRetry, isDone := true, false; !isDone; canRetry = false {
			isDone = true
			for object := range b.core.Load().ListObjectsIter(ctx, b.name, options) {
				if object.Err != nil && canRetry && b.switchRegion(object.Err) {
					isDone = false
					break
				}
				if object.Err != nil {
					yield(Object{}, b.wrapError(prefix, object.Err))
					return
				}
				if canRetry = false; !yield(Object{Name: object.Key, Size: object.Size}, nil) {
					return
				}
			}
		}
		// The library ends a cancelled listing as if it were complete.
		if err := ctx.Err(); err != nil {
			yield(Object{}, err)
		}
	}
}

func (b *s3) Open(ctx context.Context, name string) (io.ReadCloser, error) {
	body, _, _, err := b.core.Load().GetObject(ctx, b.name, name, minio.GetObjectOptions{})
	if b.switchRegion(err) {
		body, _, _, err = b.core.Load().GetObject(ctx, b.name, name, minio.GetObjectOptions{})
	}
	if err != nil {
		return nil, b.wrapError(name, err)
	}
	return body, nil
}

func (b *s3) wrapError(object string, err error) error {
	address := "s3://" + b.name + "/" + object
	if reply, ok := errors.AsType[minio.ErrorResponse](err); ok {
		return &httpclient.StatusError{URL: address, Status: reply.StatusCode, Message: reply.Code, Need: s3RequiredAccess}
	}
	return fmt.Errorf("%s: %w", address, err)
}
