.PHONY: run test lint bench soak dist packages

# Plays the sample game or, with no display, photographs it.
run: packages
	@if [ "$$(uname)" = Linux ] && [ -z "$$DISPLAY" ]; then \
		echo "There is no display, so here is a tour in pictures."; \
		go run ./game shot --path assets/tour.txt -o tour && ls tour/*.png; \
	else go run ./game; fi

test: packages
	@sh .ci/packages test
	go test ./...
	CGO_ENABLED=0 go test ./...

lint: packages
	go vet ./...
	go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.16.0 run

# Repeats the figures of docs/performance.md. The worlds take 1.7 GB under build/.
bench: packages
	@sh .ci/bench

soak: packages
	WARREN_FRAMES=200000 go test ./examples/streaming -run NothingGrows -v -timeout 1h
	go test ./systems/scene -run '^$$' -bench Reload -benchtime 1000x
	WARREN_SEEDS=1000 go test ./systems/internal/randomplay -timeout 2h
	go test -race ./... -timeout 1h

dist: packages
	@sh .ci/packages windows
	@sh .ci/dist

packages:
	@sh .ci/packages build
