test:
	node --test --test-reporter=dot
