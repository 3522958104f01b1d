package submatch

import (
	"regexp/syntax"
	"slices"
	"unicode/utf8"
)

type opcode uint8

const (
	opMatch opcode = iota
	opLiteral
	// opCharacter consumes one character of a class, and the runs any number of them.
	opCharacter
	opGreedyRun
	opLazyRun
	// opBranch tries preferred before next.
	opBranch
	// opBound records the start or the end of a group.
	opBound
	opAssertion
)

// node is one step of a program.
type node struct {
	op              opcode
	assertion       syntax.EmptyOp
	boundIndex      int
	literal         string
	class           *class
	next, preferred *node
	// first holds the bytes at which this node and its successors can match.
	first byteSet
}

type program struct {
	// start is nil if only package regexp can run the expression.
	start      *node
	groupCount int
}

type compiler struct {
	nodes []*node
	// hasEmptyLoop is set if a repeated expression can match no text. Package regexp has its own rules for the groups of those.
	hasEmptyLoop bool
}

func compile(source string) program {
	tree, err := syntax.Parse(source, syntax.Perl)
	if err != nil {
		panic(err) // the expressions are constants, as with regexp.MustCompile
	}
	var c compiler
	p := program{start: c.compileGroup(0, tree.Simplify(), c.addNode(node{op: opMatch})), groupCount: tree.MaxCap() + 1}
	if c.hasEmptyLoop || p.groupCount > maxGroupCount {
		return program{}
	}
	if first := p.start.next; first.assertion == syntax.EmptyBeginText {
		p.start.next = first.next
	} else {
		p.start = c.addNode(node{op: opLazyRun, class: newClass(&syntax.Regexp{Op: syntax.OpAnyChar}), next: p.start})
	}
	for _, n := range c.nodes {
		n.computeFirst()
	}
	return p
}

func (c *compiler) addNode(n node) *node {
	c.nodes = append(c.nodes, &n)
	return &n
}

var assertions = map[syntax.Op]syntax.EmptyOp{
	syntax.OpBeginText: syntax.EmptyBeginText, syntax.OpEndText: syntax.EmptyEndText,
	syntax.OpBeginLine: syntax.EmptyBeginLine, syntax.OpEndLine: syntax.EmptyEndLine,
	syntax.OpWordBoundary: syntax.EmptyWordBoundary, syntax.OpNoWordBoundary: syntax.EmptyNoWordBoundary,
}

// compileTree returns a node that matches a simplified tree and continues at next.
func (c *compiler) compileTree(tree *syntax.Regexp, next *node) *node {
	switch tree.Op {
	case syntax.OpEmptyMatch:
	case syntax.OpLiteral:
		return c.compileLiteral(tree, next)
	case syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL, syntax.OpNoMatch:
		return c.addNode(node{op: opCharacter, class: newClass(tree), next: next})
	case syntax.OpCapture:
		return c.compileGroup(tree.Cap, tree.Sub[0], next)
	case syntax.OpStar, syntax.OpPlus:
		return c.compileLoop(tree, next)
	case syntax.OpQuest:
		return c.addNode(newBranch(tree, c.compileTree(tree.Sub[0], next), next))
	case syntax.OpConcat:
		for _, sub := range slices.Backward(tree.Sub) {
			next = c.compileTree(sub, next)
		}
	case syntax.OpAlternate:
		last := len(tree.Sub) - 1
		start := c.compileTree(tree.Sub[last], next)
		for _, sub := range slices.Backward(tree.Sub[:last]) {
			start = c.addNode(node{op: opBranch, preferred: c.compileTree(sub, next), next: start})
		}
		return start
	default:
		return c.addNode(node{op: opAssertion, assertion: assertions[tree.Op], next: next})
	}
	return next
}

func (c *compiler) compileGroup(index int, tree *syntax.Regexp, next *node) *node {
	end := c.addNode(node{op: opBound, boundIndex: 2*index + 1, next: next})
	return c.addNode(node{op: opBound, boundIndex: 2 * index, next: c.compileTree(tree, end)})
}

func (c *compiler) compileLiteral(tree *syntax.Regexp, next *node) *node {
	// The replacement character also matches an invalid byte.
	isInvalid := func(r rune) bool { return r == utf8.RuneError || !utf8.ValidRune(r) }
	if tree.Flags&syntax.FoldCase == 0 && !slices.ContainsFunc(tree.Rune, isInvalid) {
		return c.addNode(node{op: opLiteral, literal: string(tree.Rune), next: next})
	}
	for _, r := range slices.Backward(tree.Rune) {
		next = c.addNode(node{op: opCharacter, class: newClass(&syntax.Regexp{Op: tree.Op, Flags: tree.Flags, Rune: []rune{r}}), next: next})
	}
	return next
}

func (c *compiler) compileLoop(tree *syntax.Regexp, next *node) *node {
	body, loop := tree.Sub[0], c.addNode(node{})
	var start *node
	if characters := newClass(body); characters != nil {
		if *loop = (node{op: opGreedyRun, class: characters, next: next}); tree.Flags&syntax.NonGreedy != 0 {
			loop.op = opLazyRun
		}
		start = c.addNode(node{op: opCharacter, class: characters, next: loop})
	} else {
		c.hasEmptyLoop = c.hasEmptyLoop || matchesEmpty(body)
		start = c.compileTree(body, loop)
		*loop = newBranch(tree, start, next)
	}
	if tree.Op == syntax.OpStar {
		return loop
	}
	return start
}

// newBranch returns the choice between the body of a repetition and what follows it.
func newBranch(repetition *syntax.Regexp, body, next *node) node {
	if repetition.Flags&syntax.NonGreedy != 0 {
		body, next = next, body
	}
	return node{op: opBranch, preferred: body, next: next}
}

func matchesEmpty(tree *syntax.Regexp) bool {
	switch tree.Op {
	case syntax.OpLiteral, syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return false
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		return !slices.ContainsFunc(tree.Sub, func(sub *syntax.Regexp) bool { return !matchesEmpty(sub) })
	case syntax.OpAlternate:
		return slices.ContainsFunc(tree.Sub, matchesEmpty)
	}
	return true
}

// computeFirst sets and returns first. The recursion ends because every loop consumes a character.
func (n *node) computeFirst() byteSet {
	if n.first != (byteSet{}) {
		return n.first
	}
	switch {
	case n.op == opMatch:
		n.first.addRange(0, endOfText)
	case n.op == opLiteral:
		n.first.addRange(int(n.literal[0]), int(n.literal[0]))
	case n.op == opCharacter:
		n.first = n.class.first
	case n.op == opBranch:
		n.first = n.preferred.computeFirst().union(n.next.computeFirst())
	case n.op == opGreedyRun || n.op == opLazyRun:
		n.first = n.class.first.union(n.next.computeFirst())
	case n.assertion == syntax.EmptyEndText:
		n.first.addRange(endOfText, endOfText)
	default:
		n.first = n.next.computeFirst()
	}
	return n.first
}
