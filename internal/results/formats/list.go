package formats

import (
	"github.com/flakesift/flakesift/internal/results"
	"github.com/flakesift/flakesift/internal/results/cargo"
	"github.com/flakesift/flakesift/internal/results/ctrf"
	"github.com/flakesift/flakesift/internal/results/dotnet"
	"github.com/flakesift/flakesift/internal/results/ginkgo"
	"github.com/flakesift/flakesift/internal/results/gotest"
	"github.com/flakesift/flakesift/internal/results/jest"
	"github.com/flakesift/flakesift/internal/results/junit"
	"github.com/flakesift/flakesift/internal/results/jvm"
	"github.com/flakesift/flakesift/internal/results/kuttl"
	"github.com/flakesift/flakesift/internal/results/mocha"
	"github.com/flakesift/flakesift/internal/results/playwright"
	"github.com/flakesift/flakesift/internal/results/pytest"
	"github.com/flakesift/flakesift/internal/results/rspec"
	"github.com/flakesift/flakesift/internal/results/tap"
	"github.com/flakesift/flakesift/internal/results/unittest"
	"github.com/flakesift/flakesift/internal/results/vitest"
)

// List returns the formats in order of precedence.
func List() []results.Format {
	return []results.Format{
		junit.Format(), pytest.Format(), ginkgo.Format(), ctrf.Format(),
		cargo.NextestFormat(), cargo.LibtestFormat(), tap.Format(), unittest.Format(), kuttl.Format(),
		playwright.Format(), jest.Format(), vitest.Format(), mocha.Format(), mocha.KarmaFormat(), rspec.Format(),
		jvm.MavenFormat(), jvm.GradleFormat(), jvm.AntFormat(), dotnet.Format(),
		gotest.Format(),
	}
}
