// Integers as sums of products, such as `n * row + 4 * k + 1`. An index is affine in a counter or an id if no product
// has it twice. Its coefficient is then its stride.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "ir/ir.hpp"

namespace bytelift::analysis {

struct Affine {
    /// Sorted atoms, which are the values that are not expanded further. Empty for the constant term.
    using Product = std::vector<ir::Value>;

    std::map<Product, std::int64_t> terms;  ///< No coefficient is zero.
    /// Whether the value equals the sum exactly, and not only after wrap-around.
    bool isExact = true;

    static Affine number(std::int64_t value) { return Affine{}.plus(value); }
    static Affine atom(ir::Value value) { return {{{{value}, 1}}}; }

    [[nodiscard]] Affine plus(const Affine& other, std::int64_t factor = 1) const;
    [[nodiscard]] Affine plus(std::int64_t amount) const { return plus(Affine{{{{}, 1}}}, amount); }
    [[nodiscard]] Affine minus(const Affine& other) const { return plus(other, -1); }
    [[nodiscard]] Affine times(const Affine& other) const;

    [[nodiscard]] std::int64_t offset() const;
    [[nodiscard]] std::optional<std::int64_t> constant() const;
    [[nodiscard]] bool hasAtom(const std::function<bool(ir::Value)>& test) const;
    [[nodiscard]] std::vector<ir::Value> atoms() const;
    /// The terms that have `atom`, each divided by it.
    [[nodiscard]] Affine strideOf(ir::Value atom) const;
    [[nodiscard]] Affine substituted(ir::Value atom, const Affine& by) const;
};

/// Works out the forms of a function's integers as they are asked for.
class AffineForms {
public:
    enum class Widening : std::uint8_t {
        IfExact,
        /// For addresses and their parts, in which an int that becomes a long is an index that passed its check.
        Always,
    };

    /// Values for which `isAtom` holds are kept whole.
    explicit AffineForms(const ir::Function& function, Widening widening = Widening::IfExact,
                         std::function<bool(ir::Value)> isAtom = {})
        : function_(function), widening_(widening), isAtom_(std::move(isAtom)) {}

    const Affine& of(ir::Value value) { return of(value, kDeepest); }

private:
    static constexpr int kDeepest = 24;

    const Affine& of(ir::Value value, int depth);
    std::optional<Affine> expand(const ir::Node& node, int depth);

    const ir::Function& function_;
    Widening widening_;
    std::function<bool(ir::Value)> isAtom_;
    std::map<ir::Value, Affine> forms_;
};

}  // namespace bytelift::analysis
