// Package config reads a project's .flakesift/config.yaml.
package config

import (
	"cmp"
	"fmt"
	"os"
)

// Config is a project's settings. The zero value is the defaults.
type Config struct {
	Tests   Tests   `json:"tests"`
	Fetch   Fetch   `json:"fetch"`
	Publish Publish `json:"publish"`
	Report  Report  `json:"report"`
}

// Load reads a configuration file and refuses unknown keys.
func Load(path string) (Config, error) {
	var config Config
	data, err := os.ReadFile(path)
	if err != nil {
		return config, fmt.Errorf("reading the configuration: %w", err)
	}
	if err := Decode(data, &config); err != nil {
		return config, fmt.Errorf("%s: %w", path, err)
	}
	if err := cmp.Or(config.Tests.validate(), config.Fetch.Validate(), config.Publish.Validate()); err != nil {
		return config, fmt.Errorf("%s: %w", path, err)
	}
	return config, nil
}
