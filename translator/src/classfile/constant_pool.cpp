#include "classfile/constant_pool.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/work.hpp"

namespace bytelift::classfile {
namespace {

std::size_t payloadSize(Tag tag, ByteReader& reader) {
    switch (tag) {
    case Tag::Utf8: return reader.u2();
    case Tag::Class:
    case Tag::String:
    case Tag::MethodType:
    case Tag::Module:
    case Tag::Package: return 2;
    case Tag::MethodHandle: return 3;
    case Tag::Integer:
    case Tag::Float:
    case Tag::Field:
    case Tag::Method:
    case Tag::InterfaceMethod:
    case Tag::NameAndType:
    case Tag::Dynamic:
    case Tag::InvokeDynamic: return 4;
    case Tag::Long:
    case Tag::Double: return 8;
    default: badInput(fmt::format("the constant pool has an entry of unknown kind {}", static_cast<int>(tag)));
    }
}

}  // namespace

ConstantPool::ConstantPool(ByteReader& reader) : entries_(reader.u2()) {
    for (std::size_t index = 1; index < entries_.size(); ++index) {
        const auto tag = static_cast<Tag>(reader.u1());
        entries_[index] = {tag, reader.take(payloadSize(tag, reader))};
        if (tag == Tag::Long || tag == Tag::Double) ++index;
    }
}

Tag ConstantPool::tag(int index) const {
    if (index <= 0 || index >= std::ssize(entries_)) badInput(fmt::format("constant {} is outside the pool", index));
    return entries_[index].tag;
}

ByteReader ConstantPool::open(int index, std::initializer_list<Tag> expected) const {
    if (std::ranges::find(expected, tag(index)) == expected.end()) {
        badInput(fmt::format("constant {} is of the wrong kind", index));
    }
    return ByteReader(entries_[index].bytes);
}

std::string ConstantPool::utf8(int index) const {
    ByteReader reader = open(index, {Tag::Utf8});
    const Bytes bytes = reader.take(reader.remaining());
    // Any number of members may share one long name.
    spend(4 + bytes.size() / 2);
    return {bytes.begin(), bytes.end()};
}

std::string ConstantPool::className(int index) const {
    std::string name = utf8(open(index, {Tag::Class}).u2());
    if (name.empty()) badInput("a class has an empty name");
    return name;
}

std::string ConstantPool::string(int index) const {
    return utf8(open(index, {Tag::String}).u2());
}

std::string ConstantPool::methodType(int index) const {
    return utf8(open(index, {Tag::MethodType}).u2());
}

std::int64_t ConstantPool::number(int index) const {
    ByteReader reader = open(index, {Tag::Integer, Tag::Float, Tag::Long, Tag::Double});
    return reader.remaining() == 4 ? reader.s4() : static_cast<std::int64_t>(reader.u8());
}

MemberRef ConstantPool::member(int index) const {
    ByteReader reader = open(index, {Tag::Field, Tag::Method, Tag::InterfaceMethod});
    std::string owner = className(reader.u2());
    return memberOf(std::move(owner), reader.u2());
}

MemberRef ConstantPool::memberOf(std::string owner, int nameAndTypeIndex) const {
    ByteReader nameAndType = open(nameAndTypeIndex, {Tag::NameAndType});
    return {std::move(owner), utf8(nameAndType.u2()), utf8(nameAndType.u2())};
}

MethodHandle ConstantPool::methodHandle(int index) const {
    ByteReader reader = open(index, {Tag::MethodHandle});
    return {static_cast<HandleKind>(reader.u1()), member(reader.u2())};
}

DynamicRef ConstantPool::dynamic(int index) const {
    ByteReader reader = open(index, {Tag::Dynamic, Tag::InvokeDynamic});
    const int bootstrap = reader.u2();
    ByteReader nameAndType = open(reader.u2(), {Tag::NameAndType});
    return {bootstrap, utf8(nameAndType.u2()), utf8(nameAndType.u2())};
}

}  // namespace bytelift::classfile
