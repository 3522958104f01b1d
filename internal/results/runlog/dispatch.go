package runlog

import (
	"regexp/syntax"
	"slices"
	"unicode/utf8"

	"github.com/flakesift/flakesift/internal/results"
)

// ruleSet has a bit for each of a grammar's rules, which are its kinds of line.
type ruleSet = uint32

// prefixedLine is the kind of a line that may have the runner's prefix.
const prefixedLine ruleSet = 1 << 31

type byteTable [256]ruleSet

// addRule enters the rule with the given index and expression. Most lines of a log are then tried against few rules or none.
func addRule(kinds *results.LineKinds, index int, expression string) {
	tree, err := syntax.Parse(expression, syntax.Perl)
	if err != nil {
		panic(err) // the expressions are constants, as with regexp.MustCompile
	}
	tree, rule := tree.Simplify(), ruleSet(1)<<index
	(*byteTable)(&kinds.ByFirstByte).addFirstBytes(rule, tree)
	(*byteTable)(&kinds.ByLastByte).addFirstBytes(rule, reverseTree(tree))
}

// reverseTree returns an expression for the reversed lines that tree matches.
func reverseTree(tree *syntax.Regexp) *syntax.Regexp {
	reversed := *tree
	reversed.Sub = nil
	for _, sub := range slices.Backward(tree.Sub) {
		reversed.Sub = append(reversed.Sub, reverseTree(sub))
	}
	switch tree.Op {
	case syntax.OpLiteral:
		reversed.Rune = slices.Clone(tree.Rune)
		slices.Reverse(reversed.Rune)
	case syntax.OpBeginText:
		reversed.Op = syntax.OpEndText
	case syntax.OpEndText:
		reversed.Op = syntax.OpBeginText
	}
	return &reversed
}

// addFirstBytes enters rule under each byte that a line which matches tree can start with, before or after its indentation.
func (t *byteTable) addFirstBytes(rule ruleSet, tree *syntax.Regexp) {
	program, _ := syntax.Compile(tree) // it never fails
	visited := make([]bool, len(program.Inst))
	isAnchored := program.StartCond()&syntax.EmptyBeginText != 0
	var visit func(pc uint32)
	visit = func(pc uint32) {
		if visited[pc] {
			return
		}
		visited[pc] = true
		switch instruction := &program.Inst[pc]; {
		case !isAnchored, instruction.Op == syntax.InstMatch:
			t.addRange(rule, 0, len(t))
		case instruction.Op == syntax.InstAlt || instruction.Op == syntax.InstAltMatch:
			visit(instruction.Out)
			visit(instruction.Arg)
		case len(instruction.Rune) == 0:
			visit(instruction.Out)
		default:
			t.addRunes(rule, instruction)
			if instruction.MatchRune(' ') || instruction.MatchRune('\t') {
				visit(instruction.Out)
			}
		}
	}
	visit(uint32(program.Start))
}

func (t *byteTable) addRunes(rule ruleSet, instruction *syntax.Inst) {
	for c := range rune(utf8.RuneSelf) {
		if instruction.MatchRune(c) {
			t[c] |= rule
		}
	}
	// The runes are sorted, so the last is the highest.
	if instruction.Rune[len(instruction.Rune)-1] >= utf8.RuneSelf {
		t.addRange(rule, utf8.RuneSelf, len(t))
	}
}

func (t *byteTable) addRange(rule ruleSet, start, end int) {
	for c := start; c < end; c++ {
		t[c] |= rule
	}
}
