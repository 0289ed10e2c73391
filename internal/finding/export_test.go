package finding

// ReleasedKeys lets the test of frozen keys read them from outside the package.
var ReleasedKeys = releasedKeys
