package redact

import (
	"slices"
	"strings"
	"sync"
)

// sensitivity says how strongly a name implies that its value is a credential.
type sensitivity uint8

const (
	notSensitive sensitivity = iota
	// possibleSecret names, such as SERVICE_KEY, hold a credential if the value is long and random.
	possibleSecret
	// probableSecret names, such as "auth", hold one if the value is not an ordinary word, name or number.
	probableSecret
	// tokenName names hold a generated credential.
	tokenName
	// passwordName names hold a credential that a person chose, which may be any text.
	passwordName
)

// nameTriggers has a substring of every credential word.
const nameTriggers = "pass pwd _pw -pw .pw tpw dpw npw _psw secret token cred auth key _pat -pat psk jwt bearer cookie session sessid " +
	"signature sig= code= salt _sas _pin _otp totp hmac licen identified dockerc mnemonic login securestring value"

// wordRole is the set of roles that one word of a name can have.
type wordRole uint16

const (
	passwordWord wordRole = 1 << iota
	tokenWord
	// abbreviationWord is a credential word in an environment variable, and ambiguous elsewhere.
	abbreviationWord
	probableWord
	possibleWord
	// keyQualifier makes the word "key" after it a credential.
	keyQualifier
	// attributeWord after a credential word makes the name that of an attribute, as in TOKEN_URL.
	attributeWord
	// neutralWord after a credential word does not change its meaning, as in DB_PASSWORD_PROD.
	neutralWord
	// publicQualifier before a credential word makes it no credential, as in "page_token".
	publicQualifier
)

var getWordRoles = sync.OnceValue(func() map[string]wordRole {
	roles := make(map[string]wordRole, 512)
	for role, words := range map[wordRole]string{
		passwordWord: "password passwd passphrase passcode mnemonic sshpass storepass keypass passin passout bindpw rootpw requirepass masterauth",
		tokenWord: "secret token credential credentials creds authorization apikey accesskey secretkey privatekey privkey authkey " +
			"bearer psk dockerconfigjson dockercfg sessionid jsessionid phpsessid",
		abbreviationWord: "pass pwd pw psw pat auth cred pin",
		probableWord:     "passwords tokens secrets apikeys jwt sas otp totp hmac salt cookie cookies",
		possibleWord:     "key keys session signature license licence authentication oauth",
		keyQualifier: "api access secret private priv account signing sign encryption crypto enc master license licence storage app application " +
			"client subscription ssh deploy shared preshared auth service admin hmac jwt tls ssl gpg pgp aes rsa session unseal " +
			"consumer developer write ingest integration routing server sdk security recovery webhook functions",
		attributeWord: "name names file files filename path dir directory ref refs id ids uid url uri endpoint host port server addr address count " +
			"type kind mode method provider scheme ttl length len size limit max min enabled disabled required expiry expires expiration " +
			"lifetime timeout seconds interval policy header field prefix suffix format version namespace user username email issuer audience " +
			"scope scopes sock socket stdin helper source store error err status usage algorithm alg fingerprint arn env var selector volume " +
			"go py js ts tsx jsx java kt rs rb cs cpp php sh txt md log yaml yml xml html com io org net svc local",
		neutralWord: "prod production dev development staging stage test qa ci old new current previous default primary secondary " +
			"admin root ro rw value val data base b64 string str text plain raw hex hash json pem confirm confirmation again",
		publicQualifier: "page next continuation pagination cancellation idempotency public pub cache partition sort foreign pull existing " +
			"eos bos pad unk num max min no",
	} {
		for word := range strings.FieldsSeq(words) {
			roles[word] |= role
		}
	}
	return roles
})

// maxNameWords is more than any real name has.
const maxNameWords = 16

// nameWord is one word of a name.
type nameWord struct {
	text string
	role wordRole
}

// splitName appends the words of a snake-case, kebab-case, dotted or camel-case name, without trailing digits.
func splitName(words []nameWord, name string) []nameWord {
	roles := getWordRoles()
	for start := 0; start < len(name) && len(words) < maxNameWords; {
		if !isLetter(name[start]) {
			start++
			continue
		}
		end := skipForward(name, start, len(name), isUpper)
		if end-start > 1 && isLower(byteAt(name, end)) {
			end-- // the last capital of an acronym starts the next word
		} else {
			end = skipForward(name, end, len(name), isLower)
		}
		if name[start:end] == "b" || name[start:end] == "B" {
			end = skipForward(name, end, len("64"), isDigit)
		}
		var buffer [24]byte
		lower := buffer[:copy(buffer[:], name[start:end])]
		for i := range lower {
			lower[i] |= 0x20
		}
		word := nameWord{name[start:end], roles[string(lower)]}
		if word.role == 0 {
			word.role = classifyCompoundWord(word.text)
		}
		words, start = append(words, word), end
	}
	return words
}

// classifyCompoundWord recognises a credential word at the end of a word without separators, such as PGPASSWORD.
func classifyCompoundWord(word string) wordRole {
	switch {
	case hasSuffixFold(word, "password"), hasSuffixFold(word, "passwd"):
		return passwordWord
	case hasSuffixFold(word, "token"), hasSuffixFold(word, "secret"), hasSuffixFold(word, "apikey"):
		return tokenWord
	case hasSuffixFold(word, "pass") && !isListed(word, "bypass compass surpass overpass multipass askpass lowpass highpass xpass"),
		hasSuffixFold(word, "pwd") && !isListed(word, "oldpwd"), hasSuffixFold(word, "pw"):
		return abbreviationWord
	case hasSuffixFold(word, "key"):
		return possibleWord
	}
	return 0
}

// classifyName returns the sensitivity of a variable, flag, header or property name.
func classifyName(name string) sensitivity {
	var buffer [maxNameWords]nameWord
	words := splitName(buffer[:0], name)
	level := passwordName
	for i := range slices.Backward(words) {
		var previous nameWord
		if i > 0 {
			previous = words[i-1]
		}
		if own := classifyWord(words[i], previous, name); own != notSensitive {
			// The name of a test function says nothing about the text after it.
			if words[0].text == "Test" || words[0].text == "test" && strings.HasPrefix(name, "test_") {
				level = min(level, probableSecret)
			}
			if previous.role&publicQualifier != 0 {
				level = min(level, possibleSecret)
			}
			return min(level, own)
		}
		switch role := words[i].role; {
		case strings.EqualFold(words[i].text, "id") && isListed(previous.text, "secret session"):
			return min(level, probableSecret)
		case role&attributeWord != 0:
			return notSensitive
		case role&neutralWord == 0:
			level = probableSecret
		}
	}
	return notSensitive
}

func classifyWord(word, previous nameWord, name string) sensitivity {
	switch role := word.role; {
	case role&passwordWord != 0:
		return passwordName
	case role&tokenWord != 0:
		return tokenName
	case role&abbreviationWord != 0:
		isPassword := hasSuffixFold(word.text, "pass") || hasSuffixFold(word.text, "pwd") || hasSuffixFold(word.text, "pw") || isListed(word.text, "psw pin")
		switch isQualified := len(name) > len("pass"); {
		case isPassword && (isQualified && (isEnvironmentName(name) || name[0] == '-' || isListed(previous.text, "db user admin root smtp")) || name == "Pwd"):
			return passwordName
		case isQualified && isEnvironmentName(name):
			return tokenName
		}
		return probableSecret
	case role&probableWord != 0:
		return probableSecret
	case role&possibleWord == 0:
		return notSensitive
	case previous.role&keyQualifier != 0 && strings.EqualFold(word.text, "key"):
		return tokenName
	case previous.role&keyQualifier != 0, isEnvironmentName(name) && previous.text != "" && hasSuffixFold(word.text, "key"):
		return probableSecret
	}
	return possibleSecret
}

// isEnvironmentName reports whether name is in upper case, as environment variables are.
func isEnvironmentName(name string) bool { return !anyByte(name, isLower) }
