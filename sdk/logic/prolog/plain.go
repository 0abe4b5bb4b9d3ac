package prolog

// SplitPlain takes apart, without allocating, an atom such as parent(ann,12): all its arguments are
// plain names or small integers, spelt as FormatAtom and clingo spell them. Large files hold little
// else. The arguments are appended to args; for any other text, ok is false.
func SplitPlain(text string, args []string) (name string, extended []string, ok bool) {
	name = text[:wordLength(text)]
	if !isPlainConstant(name) {
		return "", args, false
	}
	rest := text[len(name):]
	for opener := byte('('); rest != "" && rest[0] == opener; opener = ',' {
		word := rest[1 : 1+wordLength(rest[1:])]
		if !isPlainConstant(word) && !isPlainInteger(word) {
			return "", args, false
		}
		args, rest = append(args, word), rest[1+len(word):]
	}
	return name, args, name == text || rest == ")" && text[len(name)] == '('
}

func isPlainConstant(word string) bool {
	return word != "" && classes[word[0]] == lower && word != "not"
}

func isPlainInteger(word string) bool {
	const mostDigits = 9
	for i := range len(word) {
		if classes[word[i]] != digit {
			return false
		}
	}
	return len(word) == 1 || len(word) > 1 && len(word) <= mostDigits && word[0] != '0'
}
