// Checks add-checkpoint requests with golang.org/x/mod: go run check-with-go.go VKEY FILE...
package main

import (
	"fmt"
	"os"
	"strconv"
	"strings"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"
)

func must[Value any](value Value, err error) Value {
	if err != nil {
		panic(err)
	}
	return value
}

func main() {
	verifiers := note.VerifierList(must(note.NewVerifier(os.Args[1])))
	var oldSize int64
	var oldRoot tlog.Hash
	for _, path := range os.Args[2:] {
		head, signed, _ := strings.Cut(string(must(os.ReadFile(path))), "\n\n")
		lines := strings.Split(must(note.Open([]byte(signed), verifiers)).Text, "\n")
		size, root := must(strconv.ParseInt(lines[1], 10, 64)), must(tlog.ParseHash(lines[2]))
		var proof tlog.TreeProof
		for _, hash := range strings.Split(head, "\n")[1:] {
			proof = append(proof, must(tlog.ParseHash(hash)))
		}
		if oldSize > 0 {
			must(0, tlog.CheckTree(proof, size, root, oldSize, oldRoot))
		}
		oldSize, oldRoot = size, root
		fmt.Println(size)
	}
}
