package escape

import "strings"

// CommandData escapes the message of a GitHub Actions workflow command.
func CommandData(s string) string {
	return strings.NewReplacer("%", "%25", "\n", "%0A").Replace(Plain(s))
}

// CommandProperty escapes the value of a workflow command's property.
func CommandProperty(s string) string {
	return strings.NewReplacer(":", "%3A", ",", "%2C").Replace(CommandData(s))
}

// Shell quotes words for a POSIX shell, where they need it, and joins them.
func Shell(words ...string) string {
	const bare = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=:,./@%"
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = word
		if word == "" || strings.Trim(word, bare) != "" {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
