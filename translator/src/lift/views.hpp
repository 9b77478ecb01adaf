// NIO buffers and memory segments, both called views. To the device a view is a place in a buffer of whole elements.
//
// The host's views that overlap share one memory. Its element is the widest that all accesses are aligned to, and a
// wider value is put together from several. So no access is ever misaligned. Hosts and devices are little-endian.
#pragma once

#include "lift/intrinsics.hpp"

namespace bytelift::lift {

/// One of the host's views or arrays, or a slice, duplicate or typed view that the kernel has made of one.
class View {
public:
    enum class Order : std::uint8_t { AsOnHost, Native, Swapped };

    /// The state of a view that the kernel has made. Sizes are ints for a buffer, and longs for a segment.
    struct Derived {
        Operand recipe;  ///< How the host can make the same view.
        Value offset;    ///< From the start of the host's view, in bytes.
        Value limit;
        Value capacity;
        Value position;
        Order order = Order::AsOnHost;
        bool isReadOnly = false;
    };

    View(Machine& machine, Referent host, bool isSegment, std::optional<Derived> own = {});

    /// Calls `body` for each view that the non-null `operand` may denote.
    static Operand forEach(Machine& machine, const Operand& operand, bool isSegment,
                           const std::function<Operand(View&)>& body);

    /// The object on which the host repeats a failing call.
    [[nodiscard]] Operand recipe() const { return own_ ? own_->recipe : host(); }
    [[nodiscard]] Operand host() const { return Machine::reference(host_); }
    [[nodiscard]] Derived own();
    [[nodiscard]] Operand derive(const std::string& className, const Derived& own);

    Value offset();
    Value limit();
    Value capacity();
    Value position();
    Value isReadOnly();
    Value isSwapped();
    /// A flag of the host's view: a constant, unless it is one of several that differ.
    Value flag(ir::ViewQuestion question, std::int64_t n = 1);
    Value number(ir::ViewQuestion question, std::int64_t n = 1);

    /// A checked place in the view.
    struct Element {
        Primitive type = Primitive::Byte;
        Value offset;             ///< In bytes from the start of the host's view, as a long.
        std::int64_t factor = 1;  ///< A power of two that a check has shown to divide the offset.
        Value isSwapped;
    };
    Value load(const Element& element);
    void store(const Element& element, Value value);

private:
    struct Units {
        int memory = -1;
        Primitive type = Primitive::Byte;
        Value first;
    };

    [[nodiscard]] std::vector<PathId> paths() const;
    Units unitsOf(const Element& element);

    Machine& machine_;
    ir::Builder& build_;
    Referent host_;
    bool isSegment_;
    std::optional<Derived> own_;
};

/// The host repeats `call` on `view`.
MakeRecipe failingCallOn(const IntrinsicCall& call, const View& view);
/// Fails as `call` does on `view` unless `condition` holds.
void requireOfView(const IntrinsicCall& call, const View& view, Value condition);
/// For wrap(array) and ofArray(array).
Operand viewOfArray(const IntrinsicCall& call, bool isSegment);
/// The element of a fixed array at an index that the host can work out. Empty unless that helps to reach a view.
std::optional<Operand> followIndex(Machine& machine, const Referent& array, Value index);

}  // namespace bytelift::lift
