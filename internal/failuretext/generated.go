package failuretext

import (
	"strings"
	"unicode/utf8"
)

const (
	// Kubernetes appends five characters, from an alphabet without vowels.
	minRandomSuffixLength = 5
	// Shorter runs of the letters a to f are words, such as "added".
	minHashLength = 7
)

// IsGeneratedID reports whether word, one alphanumeric part of a name, is a
// number, a hash or a random suffix. An abbreviation such as "grpc" is not.
func IsGeneratedID(word string) bool {
	word = strings.ToLower(word)
	switch {
	case strings.ContainsAny(word, "0123456789"):
		return !isNumberedName(word)
	case utf8.RuneCountInString(word) < len(word):
		return false
	case len(word) >= minHashLength && strings.Trim(word, "abcdef") == "":
		return true
	}
	return len(word) >= minRandomSuffixLength && !strings.ContainsAny(word, "aeiouy") && !isLongAbbreviation(word)
}

// isNumberedName reports whether a lower-case word with a digit in it is a name all the same.
func isNumberedName(word string) bool {
	switch word {
	case "v1", "v2", "v3", "v1alpha1", "v1alpha2", "v1beta1", "v1beta2", "e2e", "k8s", "k3s", "s3", "ec2", "x509", "http2", "http3", "ipv4", "ipv6",
		"oauth2", "utf8", "i18n", "l10n", "a11y", "o11y", "amd64", "arm64", "sha256", "base64", "log4j", "neo4j", "auth0":
		return true
	}
	return false
}

func isLongAbbreviation(word string) bool {
	switch word {
	case "https", "httpd", "grpcs", "smtps", "mssql", "pgsql", "rdbms", "dhcpd", "vsftpd", "sftpd", "mqtts", "xmlrpc":
		return true
	}
	return false
}
