package prolog

import (
	"slices"
	"strings"

	"example.com/abl/sdk"
)

// builtIns has, by arity, the commonly used predicates of SWI-Prolog and of the libraries that it loads by itself.
var builtIns = []string{
	0: "nl halt repeat",
	1: `var nonvar atom number integer float atomic compound callable is_list string ground call once ignore throw
		assert asserta assertz retract retractall write writeln print is_set random
		writeq write_canonical is_ordset ord_empty empty_assoc acyclic_term shell`,
	2: `call forall succ length member memberchk append reverse last nextto msort sort keysort permutation flatten sumlist sum_list
		max_list min_list max_member min_member list_to_set list_to_ord_set subset same_length prefix clumped dif maplist
		atom_length atom_chars atom_codes atom_number atom_string char_code char_type code_type number_codes number_chars name
		string_chars string_codes string_length string_lower string_upper upcase_atom downcase_atom term_to_atom atomic_list_concat
		copy_term term_variables clause format nb_getval b_getval nb_setval b_setval pairs_keys pairs_values transpose_pairs
		ord_memberchk ord_subset random_member random_permutation unify_with_occurs_check subsumes_term abs truncate phrase limit
		number_string term_string string_to_atom concat_atom proper_length group_pairs_by_key ord_union ord_disjoint ord_intersect
		list_to_assoc assoc_to_list assoc_to_keys assoc_to_values order_by call_nth term_hash`,
	3: `call catch findall bagof setof aggregate aggregate_all between plus functor arg compare append select selectchk nth0 nth1
		nextto delete subtract intersection union numlist predsort exclude include maplist convlist pairs_keys_values sumlist
		atom_concat string_concat atomic_list_concat ord_union ord_subtract ord_intersection ord_add_element random_between phrase format
		max_member min_member subseq ord_del_element ord_symdiff get_assoc string_code atom_to_term concat_atom map_list_to_pairs
		random_select setup_call_cleanup call_with_depth_limit call_with_inference_limit numbervars setarg nb_setarg`,
	4: "call findall aggregate_all nth0 nth1 select sort maplist foldl partition divmod split_string selectchk put_assoc findnsols scanl",
	5: "call maplist foldl sub_atom sub_string",
	6: "call foldl partition",
}

// IsBuiltIn reports whether Prolog is known to define a predicate that a program does not.
func IsBuiltIn(predicate sdk.Predicate) bool {
	return predicate.Arity < len(builtIns) && slices.Contains(strings.Fields(builtIns[predicate.Arity]), predicate.Name)
}
