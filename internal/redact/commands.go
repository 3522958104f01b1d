package redact

import (
	"slices"
	"strings"
	"sync"
)

// commandTriggers occur in the commands that take a credential without a short flag.
const commandTriggers = "--user --proxy-user --from-literal --password-stdin --with-token --body add_user change_password chpasswd sqlplus alias"

// program describes where a command takes a password, other than after a long flag that names one.
type program struct {
	// names are the program's names or subcommands, separated by spaces.
	names string
	// passwordFlags are the letters of the short flags whose value is a password.
	passwordFlags string
	// isAttachedOnly is set when a separate argument is not the flag's value, as in "mysql -p database".
	isAttachedOnly bool
	// loginSeparator divides the user from the password in the value of -u or --user.
	loginSeparator string
	// passwordOperand is the position of the password among the operands, from 1; -1 is the last.
	passwordOperand int
}

var programs = []program{
	{names: "login sshpass mongo mongosh mongodump mongorestore cqlsh cypher-shell twine useradd usermod unlock-keychain create-keychain", passwordFlags: "p"},
	{names: "mysql mysqldump mysqladmin mysqlsh mariadb mariadb-dump 7z 7za", passwordFlags: "p", isAttachedOnly: true},
	{names: "redis-cli valkey-cli redis-benchmark", passwordFlags: "a"},
	{names: "sqlcmd bcp ipmitool mosquitto_pub mosquitto_sub zip unzip", passwordFlags: "P"}, //nolint:misspell // Mosquitto is an MQTT broker.
	{names: "ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami ldappasswd", passwordFlags: "w"},
	{names: "ssh-keygen", passwordFlags: "NP"},
	{names: "openssl nuget", passwordFlags: "kK"},
	{names: "curl etcdctl", loginSeparator: ":"},
	{names: "smbclient rpcclient", loginSeparator: "%"},
	{names: "htpasswd", passwordOperand: -1},
	{names: "mc", passwordOperand: 6}, // mc alias set NAME URL USER PASSWORD
	{names: "add_user change_password", passwordOperand: 2},
	// These end the previous program's arguments, as in "sshpass -e ssh -p 22".
	{names: "ssh scp rsync mkdir"},
}

// getPrograms returns the programs by name.
var getPrograms = sync.OnceValue(func() map[string]program {
	byName := map[string]program{}
	for _, p := range programs {
		for name := range strings.FieldsSeq(p.names) {
			byName[name] = p
		}
	}
	return byName
})

// scanShortFlags finds the command lines that have a short flag.
func (s *scanner) scanShortFlags() {
	text := s.text
	for offset := 1; offset < len(text); offset++ {
		n := strings.IndexByte(text[offset:], '-')
		if n < 0 {
			return
		}
		offset += n
		if previous := text[offset-1]; (isBlank(previous) || isQuote(previous)) && isLetter(byteAt(text, offset+1)) {
			offset = max(offset, s.scanCommandLine(offset))
		}
	}
}

// isContinuedLine reports whether the argument list goes on after the line break at offset.
func isContinuedLine(text string, offset int) bool {
	last := byteAt(text, skipBackward(text, offset, func(c byte) bool { return c == '\r' || isBlank(c) })-1)
	return last == '\\' || last == ',' || strings.HasPrefix(text[skipBlanks(text, min(len(text), offset+1)):], "- ")
}

// findNextArgument skips the separators of a shell command or of a JSON, Python or YAML list.
// It returns offset if the list ends, and the length of text if the text ends first.
func findNextArgument(text string, offset int) int {
	next := offset
	for next < len(text) && next-offset < maxLookaround {
		switch c := text[next]; {
		case isBlank(c), c == ',', c == '\r', c == '\\' && isAtLineEnd(text, next+1), c == '-' && byteAt(text, next+1) == ' ' && next > offset:
			next++
		case c != '\n':
			return next
		case isContinuedLine(text, next):
			next++
		default:
			// A YAML list behind a log prefix continues in the same column.
			lineStart := findLineStart(text, offset)
			item := next + 1 + strings.Index(text[lineStart:offset], "- -")
			if item == next || item >= len(text) || !strings.HasPrefix(text[item:], "- ") {
				return offset
			}
			next = item
		}
	}
	return next
}

// scanCommandLine reads the command line that contains offset, and returns its end.
func (s *scanner) scanCommandLine(offset int) int {
	const maxContinuedLines = 8
	text := s.text
	start := findLineStart(text, offset)
	for range maxContinuedLines {
		if start == 0 || text[start-1] != '\n' || !isContinuedLine(text, start-1) {
			break
		}
		start = findLineStart(text, start-1)
	}
	// Quotes only separate words here, because a whole command is often quoted.
	const separators = "\"'`,[]()"
	command := commandLine{scanner: s}
	end := start
	for end < len(text) && (text[end] != '\n' || end < offset || isContinuedLine(text, end)) {
		wordEnd := findWordEnd(text, end, len(text), separators)
		switch word := text[end:wordEnd]; word {
		case "", "-":
		case "&&", "||", ";":
			command.scanArguments()
			command.arguments = command.arguments[:0]
		default:
			command.arguments = append(command.arguments, span{end, wordEnd})
		}
		end = max(wordEnd, end+1)
	}
	command.scanArguments()
	if end == len(text) && (isContinuedLine(text, end) || strings.HasPrefix(text[skipBlanks(text, findLineStart(text, end)):], "- ")) {
		s.keepPending(start, end)
	}
	s.resume[commandTrigger] = end
	return end
}

// commandLine is the words of one shell pipeline, with the text around it on its line.
type commandLine struct {
	scanner   *scanner
	arguments []span
}

// getArgument returns the argument at index, or "" if there is none.
func (c *commandLine) getArgument(index int) string {
	if index < 0 || index >= len(c.arguments) {
		return ""
	}
	return c.scanner.text[c.arguments[index].start:c.arguments[index].end]
}

func (c *commandLine) hasArgument(accept func(string) bool) bool {
	return slices.ContainsFunc(c.arguments, func(a span) bool { return accept(c.scanner.text[a.start:a.end]) })
}

func isUserFlag(argument string) bool {
	name, _, _ := strings.Cut(argument, "=")
	return name == "-u" || name == "-U" || name == "--user" || name == "--username" || name == "--proxy-user"
}

func (c *commandLine) scanArguments() {
	hasUser := c.hasArgument(isUserFlag)
	hasSecret := c.hasArgument(func(a string) bool { return a == "secret" })
	hasSudo := c.hasArgument(func(a string) bool { return a == "sudo" })
	readsPassword := c.hasArgument(func(a string) bool {
		return a == "--password-stdin" || a == "--with-token" || a == "chpasswd" || a == "-S" && hasSudo
	})
	var current program
	for i := range c.arguments {
		argument := c.getArgument(i)
		switch flag, _, _ := strings.Cut(argument, "="); {
		case readsPassword && isListed(argument, "<<< echo printf"):
			c.scanPipedPassword(i + 1)
		case argument == "|":
			current = program{}
		case argument == "sqlplus":
			c.maskAfter(i+1, 0, "/", true)
		case argument[0] != '-':
			if known, isKnown := getPrograms()[argument[strings.LastIndexAny(argument, "/=")+1:]]; isKnown {
				current = known
				c.scanOperands(i, current.passwordOperand)
			}
		case hasSecret && flag == "--from-literal":
			index, skip := c.locateFlagValue(i, len(flag))
			c.maskAfter(index, skip, "=", true)
		case hasSecret && flag == "--body":
			index, skip := c.locateFlagValue(i, len(flag))
			c.maskAfter(index, skip, "", true)
		case isUserFlag(argument):
			c.scanLogin(current, i, len(flag))
		case len(argument) > 1 && argument[1] != '-':
			c.scanShortFlag(current, i, hasUser)
		}
	}
}

// locateFlagValue returns the argument that holds the value of the flag at index, and the value's offset in it.
func (c *commandLine) locateFlagValue(index, flagLength int) (valueIndex, skip int) {
	argument := c.getArgument(index)
	if byteAt(argument, flagLength) == '=' {
		flagLength++
	}
	if flagLength < len(argument) {
		return index, flagLength
	}
	return index + 1, 0
}

// readValue returns the argument at index from skip on. It reads past the
// separators that a password may contain: to the closing quote, or to white space.
func (c *commandLine) readValue(index, skip int) (start int, value string) {
	if index >= len(c.arguments) {
		return 0, ""
	}
	text, argument := c.scanner.text, c.arguments[index]
	start = argument.start + skip
	switch previous := byteAt(text, argument.start-1); {
	case previous == '[' && strings.HasPrefix(text[argument.start-1:], Mask):
		return start, Mask
	case isQuote(previous):
		return start, text[start:max(start, findClosingQuote(text, argument.start-1, maxUserInfoLength))]
	case isQuote(byteAt(text, argument.end)) && isOneOf(text[argument.end-1], ":="): // user:'password'
		return start, text[start:findClosingQuote(text, argument.end, maxUserInfoLength)]
	}
	return start, trimSyntax(strings.TrimSuffix(text[start:findWordEnd(text, start, maxUserInfoLength, "\"'`")], ":"))
}

// maskAfter masks what follows separator in an argument. Unless isCertain is set, that must look like a password.
func (c *commandLine) maskAfter(index, skip int, separator string, isCertain bool) {
	start, value := c.readValue(index, skip)
	before, password, found := strings.Cut(value, separator)
	if start += len(before) + len(separator); isQuote(byteAt(password, 0)) {
		start, password = start+1, password[1:]
	}
	if found && !isPlaceholder(password) && (skip > 0 || value[0] != '-') && (isCertain || isPasswordLike(password)) {
		c.scanner.mask(start, start+len(password))
	}
}

// scanLogin reads the user:password value of the flag at index.
func (c *commandLine) scanLogin(current program, index, flagLength int) {
	index, skip := c.locateFlagValue(index, flagLength)
	if current.loginSeparator != "" {
		c.maskAfter(index, skip, current.loginSeparator, true)
	} else {
		c.maskAfter(index, skip, ":", false)
	}
}

func (c *commandLine) scanShortFlag(current program, index int, hasUser bool) {
	const flagLength = len("-p")
	argument := c.getArgument(index)
	letter := argument[1]
	valueIndex, skip := c.locateFlagValue(index, flagLength)
	isQuoteAttached := isQuote(byteAt(c.scanner.text, c.arguments[index].end)) && !isQuote(byteAt(c.scanner.text, c.arguments[index].start-1))
	switch {
	case letter == 'b' && current.loginSeparator == ":":
		c.maskAfter(valueIndex, skip, "=", true) // a cookie; without "=" the value is a file
	case isOneOf(letter, current.passwordFlags):
		if skip > 0 && !hasAnyPrefix(argument, "-pass", "-key") || skip == 0 && (!current.isAttachedOnly || isQuoteAttached) {
			c.maskAfter(valueIndex, skip, "", true)
		}
	case current.loginSeparator != "" && allBytes(argument[1:], isLetter) && hasSuffixFold(argument, "u"): // curl -sku
		c.scanLogin(current, index, len(argument))
	case letter|0x20 == 'u', letter == 'a' && skip == 0:
		c.scanLogin(current, index, flagLength)
	case hasUser && isOneOf(letter, "pPw"):
		c.maskAfter(valueIndex, skip, "", false)
	}
}

// scanOperands masks the operand at position among those of the program at index.
func (c *commandLine) scanOperands(index, position int) {
	const maxArgumentCount, minOperandLimit = 12, 3
	var operands []int
	hasBatchFlag := position > 0
	for i := index + 1; position != 0 && i < min(len(c.arguments), index+maxArgumentCount); i++ {
		argument := c.getArgument(i)
		if isOneOf(argument[0], "|>") || strings.HasPrefix(argument, "2>") || argument == "returned" || argument == ":" {
			break
		}
		if argument[0] == '-' {
			hasBatchFlag = hasBatchFlag || strings.Contains(argument, "b")
		} else if operands = append(operands, i); len(operands) == max(position, minOperandLimit) {
			break
		}
	}
	if position < 0 {
		position = max(2, len(operands))
	}
	if hasBatchFlag && position <= len(operands) && (c.getArgument(index) != "mc" || c.getArgument(operands[0]) == "alias") {
		c.maskAfter(operands[position-1], 0, "", true)
	}
}

// scanPipedPassword masks the first operand from index on, which a command reads as a password.
func (c *commandLine) scanPipedPassword(index int) {
	for hasAnyPrefix(c.getArgument(index), "-", "%s") {
		index++
	}
	c.maskAfter(index, 0, "", c.getArgument(index) != "|")
}
