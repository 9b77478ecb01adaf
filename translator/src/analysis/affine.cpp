#include "analysis/affine.hpp"

#include <algorithm>
#include <iterator>
#include <set>

namespace bytelift::analysis {

using ir::Op;
using ir::Value;

namespace {

/// The product of two such forms stays small, and its coefficients fit 64 bits.
bool isModestForm(const Affine& form) {
    constexpr std::size_t kMostTerms = 24;
    constexpr std::size_t kMostFactors = 5;
    constexpr std::int64_t kLargestCoefficient = std::int64_t{1} << 29;
    return form.terms.size() <= kMostTerms && std::ranges::all_of(form.terms, [](const auto& term) {
               return term.first.size() <= kMostFactors && term.second <= kLargestCoefficient &&
                      term.second >= -kLargestCoefficient;
           });
}

}  // namespace

Affine Affine::plus(const Affine& other, std::int64_t factor) const {
    Affine sum{terms, isExact && other.isExact};
    for (const auto& [product, coefficient] : other.terms) {
        if ((sum.terms[product] += coefficient * factor) == 0) sum.terms.erase(product);
    }
    return sum;
}

Affine Affine::times(const Affine& other) const {
    Affine result{{}, isExact && other.isExact};
    for (const auto& [left, first] : terms) {
        for (const auto& [right, second] : other.terms) {
            Product product;
            std::ranges::merge(left, right, std::back_inserter(product));
            if ((result.terms[product] += first * second) == 0) result.terms.erase(product);
        }
    }
    return result;
}

std::int64_t Affine::offset() const {
    const auto term = terms.find({});
    return term == terms.end() ? 0 : term->second;
}

std::optional<std::int64_t> Affine::constant() const {
    return terms.size() == terms.count({}) ? std::optional(offset()) : std::nullopt;
}

bool Affine::hasAtom(const std::function<bool(Value)>& test) const {
    return std::ranges::any_of(terms, [&](const auto& term) { return std::ranges::any_of(term.first, test); });
}

std::vector<Value> Affine::atoms() const {
    std::set<Value> all;
    for (const auto& [product, coefficient] : terms) all.insert(product.begin(), product.end());
    return {all.begin(), all.end()};
}

Affine Affine::strideOf(Value atom) const {
    Affine stride{{}, isExact};
    for (const auto& [product, coefficient] : terms) {
        Product rest = product;
        if (const auto found = std::ranges::find(rest, atom); found != rest.end()) {
            rest.erase(found);
            stride.terms[rest] = coefficient;
        }
    }
    return stride;
}

Affine Affine::substituted(Value atom, const Affine& by) const {
    return plus(strideOf(atom).times(by.minus(Affine::atom(atom))));
}

const Affine& AffineForms::of(Value value, int depth) {
    if (const auto known = forms_.find(value); known != forms_.end()) return known->second;
    const ir::Node& node = function_[value];
    std::optional<Affine> form;
    if (depth > 0 && ir::isInteger(node.type) && !(isAtom_ && node.op != Op::Constant && isAtom_(value)))
        form = expand(node, depth - 1);
    return forms_[value] = form && isModestForm(*form) ? std::move(*form) : Affine::atom(value);
}

std::optional<Affine> AffineForms::expand(const ir::Node& node, int depth) {
    const auto operand = [&](int at) -> const Affine& { return of(node.args[at], depth); };
    Affine form;
    switch (node.op) {
    case Op::Constant: return Affine::number(node.immediate);
    case Op::Convert:
        if (function_[node.args[0]].type != ir::Type::Int || !(widening_ == Widening::Always || operand(0).isExact))
            return std::nullopt;
        return operand(0);
    case Op::Add: form = operand(0).plus(operand(1)); break;
    case Op::Subtract: form = operand(0).minus(operand(1)); break;
    case Op::Negate: form = Affine{}.minus(operand(0)); break;
    case Op::Multiply: form = operand(0).times(operand(1)); break;
    case Op::ShiftLeft: {
        constexpr std::int64_t kLongestShift = 29;
        const std::int64_t distance = function_.constantOf(node.args[1]).value_or(-1);
        if (distance < 0 || distance > kLongestShift) return std::nullopt;
        form = Affine{}.plus(operand(0), std::int64_t{1} << distance);
        break;
    }
    default: return std::nullopt;
    }
    form.isExact = form.isExact && node.proof == ir::kAlwaysProved;
    return form;
}

}  // namespace bytelift::analysis
