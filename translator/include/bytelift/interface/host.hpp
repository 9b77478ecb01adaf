// How a kernel names the host's data, and what its code assumes about that data.
// Class names are in the JVM's internal form ("a/b/C$D", "[F"). All text is modified UTF-8, as in class files.
#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <vector>

namespace bytelift {

enum class Primitive : std::uint8_t { Boolean, Byte, Char, Short, Int, Long, Float, Double };

constexpr int byteSize(Primitive type) {
    switch (type) {
    case Primitive::Boolean:
    case Primitive::Byte: return 1;
    case Primitive::Char:
    case Primitive::Short: return 2;
    case Primitive::Int:
    case Primitive::Float: return 4;
    default: return 8;
    }
}

/// An index into KernelInterface::paths. A path's parent always has a smaller index.
using PathId = int;
inline constexpr PathId kNoPath = -1;

/// A way to reach host data.
///
/// A fixed path (Receiver, Argument, Static, Field) names one value per launch. It is null, or zero, when its parent
/// is null or is not an instance of `owner`.
///
/// A heap path (Pooled, Element, AnyField) names a set of objects that the device chooses among. The heap of a launch
/// is everything that the heap paths reach. Each of its objects has one handle, counted from 1; handle 0 is null.
struct HostPath {
    enum class Kind : std::uint8_t {
        Receiver,  ///< The object whose entry method runs.
        Argument,  ///< A parameter of the entry method. Only the command translates such entries.
        Static,    ///< `owner.name`. With a descriptor that starts with "()", the result of that static method.
                   ///< With the name "class", the Class of `owner`. With a quotation mark and a text, that literal.
        Field,     ///< The field `owner.name` of `parent`.
        Pooled,    ///< The object at the fixed path `parent`, entered in the heap.
        Element,   ///< Every element of the reference arrays at the heap path `parent`.
        AnyField,  ///< The reference field `owner.name` of every heap object that is an instance of `owner`.
        /// Fixed: one element of the array at `parent`. `name` is "P S O", for the index S * (the int at path P, or 0
        /// for kNoPath) + O. Only with HostFacts, and only in kernels that use buffers or segments.
        Indexed,
    };
    Kind kind = Kind::Receiver;
    PathId parent = kNoPath;
    std::string owner;  ///< The class that declares the field.
    std::string name;
    std::string descriptor;  ///< The declared type.

    [[nodiscard]] bool inHeap() const { return kind >= Kind::Pooled && kind <= Kind::AnyField; }
    auto operator<=>(const HostPath&) const = default;
};

/// A path as Java would spell it: "this.config.size", "Tables.K", "this.bodies[*]", "Node#left".
std::string pathText(const std::vector<HostPath>& paths, PathId path);

/// A scalar that the host reads for each launch and hands over as 64 bits: integers extended as Java extends them,
/// booleans as 0 or 1, float and double as their raw bits.
struct Input {
    enum class Kind : std::uint8_t {
        Value,     ///< The primitive at `path`.
        Length,    ///< The length of the array, or the limit of the NIO buffer, at `path`; 0 for null.
                   ///< For a heap path, the greatest length.
        Capacity,  ///< The capacity of the NIO buffer at `path`.
        IsNull,    ///< Whether `path` is null. Only used when there are no HostFacts.
        Handle,    ///< The handle of the object at the Pooled path `path`.
        /// For the array at the Pooled path `path`: the first element's handle if the others count up from it, else 0.
        FirstElement,
        View,       ///< A fact about the buffer or segment at `path`. `dimension` says which, for Bytelift's own use.
        FirstPass,  ///< What to add to the pass id, when a launch goes on after a hand-over. See HandOvers.
    };
    Kind kind = Kind::Value;
    PathId path = kNoPath;
    int dimension = 0;  ///< For the Length of a grid: 0 is path.length, 1 is path[0].length, and so on.
    Primitive type = Primitive::Int;

    auto operator<=>(const Input&) const = default;
};

/// A fact that the code relies on. The host checks all of them before each launch, together with the rule that the
/// paths of one Array buffer name one array and that no array lies in two buffers.
struct Assumption {
    enum class Kind : std::uint8_t {
        Null,         ///< `path` is null.
        NonNull,      ///< `path` is not null.
        IsReceiver,   ///< `path` is the receiver itself.
        NotReceiver,  ///< `path` is not the receiver.
        Classes,      ///< Every non-null object at `path` has exactly one of `classes`.
        NoNulls,      ///< Nothing at the heap path `path` is null.
        Grid,         ///< `path` is an array of arrays of primitives with no null, shared, empty or uneven rows.
        Equals,       ///< `input` has the bits `value`.
        AtMost,       ///< `input` is at least 0 and at most `value`.
    };
    Kind kind = Kind::NonNull;
    PathId path = kNoPath;
    Input input;
    std::int64_t value = 0;
    std::vector<std::string> classes;

    auto operator<=>(const Assumption&) const = default;
};

/// An expression that the host evaluates after the launch, from operands that the device recorded.
/// It builds an exception or prints a line with the JVM's own code, so the text is the JVM's.
/// At a failure site, an exception thrown by the evaluation itself is the result.
struct Recipe {
    enum class Kind : std::uint8_t {
        Null,
        Text,        ///< The string `text`.
        Operand,     ///< Recorded operand number `index`, boxed as `type`. Encoded like an Input.
        Host,        ///< The object at the fixed path `index`.
        HeapObject,  ///< The object whose handle is parts[0].
        Concat,      ///< String.valueOf of each part, joined.
        Array,       ///< A new array of class `owner` that holds the parts.
        /// `owner.text` with `descriptor`. "<init>" constructs. An instance method's receiver is parts[0], which is
        /// also the result if the method is void.
        Call,
        Choice,   ///< parts[1 + parts[0]].
        BadCast,  ///< The ClassCastException for casting an instance of the class named by parts[0] to `owner`.
        /// An `owner` that an item has made, with no constructor run. parts[0] is its identity within that item. The
        /// rest are its fields, which `text` names as "a/B.x;a/B.y".
        Object,
    };
    Kind kind = Kind::Null;
    Primitive type = Primitive::Int;
    int index = 0;
    std::string owner;
    std::string text;
    std::string descriptor;
    std::vector<Recipe> parts;
};

struct JavaFrame {
    std::string className;
    std::string method;
    std::string file;  ///< Empty when unknown.
    int line = -1;     ///< -1 when unknown.
};

/// A place where the device hands something to the host: an exception to throw or a line to print.
struct Site {
    Recipe recipe;
    int operandCount = 0;
    std::vector<JavaFrame> stack;  ///< Innermost first.
};

}  // namespace bytelift
