package main

import (
	"example.com/abl/adapters/aleph"
	"example.com/abl/adapters/clingo"
	"example.com/abl/adapters/command"
	"example.com/abl/adapters/fastlas"
	"example.com/abl/adapters/ilasp"
	"example.com/abl/adapters/metagol"
	"example.com/abl/adapters/popper"
	"example.com/abl/adapters/prolog"
	"example.com/abl/host/supervisor"
	"example.com/abl/plugins/abduce"
	"example.com/abl/plugins/induce"
	"example.com/abl/plugins/kg"
	"example.com/abl/plugins/nn"
	"example.com/abl/plugins/novelty"
)

var bundled = supervisor.Bundle{
	"nn":       supervisor.Entry(nn.New),
	"compiled": supervisor.Entry(abduce.New),
	"clingo":   supervisor.Entry(clingo.New),
	"prolog":   supervisor.Entry(prolog.New),
	"builtin":  supervisor.Entry(induce.New),
	"popper":   supervisor.Entry(popper.New),
	"metagol":  supervisor.Entry(metagol.New),
	"aleph":    supervisor.Entry(aleph.New),
	"fastlas":  supervisor.Entry(fastlas.New),
	"command":  supervisor.Entry(command.New),
	"ilasp":    supervisor.Entry(ilasp.New),
	"contrast": supervisor.Entry(novelty.NewContrast),
	"kg":       supervisor.Entry(kg.New),
	"lof":      supervisor.Entry(novelty.NewLOF),
}
