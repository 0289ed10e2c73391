// Package decide answers one question about a change to a CRD's validation: is there an object that the old CRD
// accepts, and that the changed keyword or CEL rule refuses?
//
// # The unknown object
//
// A problem stands for an object that is not known yet. It is a tree of nodes, one for each field or item that some
// rule mentions. Variables say whether a node is set, and which of a few candidates it holds. The candidates are chosen
// so that every value behaves like one of them: for "self > 5" they are 0, 1, 4, 5 and 6, and for patterns they come
// from package automata. Keywords and rules become formulas over those variables, and package logic tries the cases.
//
// A CEL expression becomes a value: a list of its possible results, called terms, each with the formula for when it is
// the result. A term's sort is its CEL type, if that is a scalar one. Only a few items of each list get a node. They
// are its modelled items, and items.go tells why they are enough for a proof.
//
// The search starts with only the formula "the changed rule fails". Whenever it finds an object, the old schema's
// demands on the nodes that this object has are added, and it searches again. So a large CRD costs no more than the
// part of it that matters.
//
// # Proving and finding
//
// Some things cannot be listed, such as the results of duration(self), or lists of any length. So each question is put
// twice.
//
//   - To prove, such a thing gets a stand-in that may have any value, though the same one wherever the same expression
//     appears. That allows more objects than really exist. If there is still none, the change is safe.
//   - To find, it is computed by the server's own CEL from sample values, and lists are short. That allows fewer
//     objects than really exist. If there is one, and the server's code confirms it, the change is breaking.
//
// If neither works, the question stays open. Every search is bounded by steps, so all machines give the same answer.
package decide
