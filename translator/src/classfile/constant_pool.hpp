#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "classfile/byte_reader.hpp"

namespace bytelift::classfile {

enum class Tag : std::uint8_t {
    None = 0,
    Utf8 = 1,
    Integer = 3,
    Float = 4,
    Long = 5,
    Double = 6,
    Class = 7,
    String = 8,
    Field = 9,
    Method = 10,
    InterfaceMethod = 11,
    NameAndType = 12,
    MethodHandle = 15,
    MethodType = 16,
    Dynamic = 17,
    InvokeDynamic = 18,
    Module = 19,
    Package = 20,
};

struct MemberRef {
    std::string owner;
    std::string name;
    std::string descriptor;

    auto operator<=>(const MemberRef&) const = default;
};

enum class HandleKind : std::uint8_t { GetField = 1, Virtual = 5, Static, Special, Constructor, Interface };

struct MethodHandle {
    HandleKind kind = HandleKind::Static;
    MemberRef member;
};

struct DynamicRef {
    int bootstrap = 0;
    std::string name;
    std::string descriptor;
};

/// Every accessor checks the index and the tag. The pool points into the class file's bytes.
class ConstantPool {
public:
    ConstantPool() = default;
    explicit ConstantPool(ByteReader& reader);

    [[nodiscard]] int size() const { return static_cast<int>(entries_.size()); }
    [[nodiscard]] Tag tag(int index) const;
    [[nodiscard]] std::string utf8(int index) const;
    [[nodiscard]] std::string className(int index) const;
    [[nodiscard]] std::string string(int index) const;
    [[nodiscard]] std::string methodType(int index) const;
    /// An int or long with its sign, or the bits of a float or double.
    [[nodiscard]] std::int64_t number(int index) const;
    [[nodiscard]] MemberRef member(int index) const;
    [[nodiscard]] MemberRef memberOf(std::string owner, int nameAndTypeIndex) const;
    [[nodiscard]] MethodHandle methodHandle(int index) const;
    [[nodiscard]] DynamicRef dynamic(int index) const;

private:
    struct Entry {
        Tag tag = Tag::None;
        Bytes bytes;
    };
    [[nodiscard]] ByteReader open(int index, std::initializer_list<Tag> expected) const;

    std::vector<Entry> entries_;
};

}  // namespace bytelift::classfile
