#include "kernels/class_writer.hpp"

#include <utility>

#include "classfile/descriptor.hpp"

namespace bytelift::check {
namespace {

using classfile::Tag;

enum RawOpcode : std::uint8_t {
    kLoadInt = 21,
    kIntToLong = 133,
    kReturnInt = 172,
    kReturnVoid = 177,
    kGetStatic = 178,
    kGetField = 180,
    kInvokeStatic = 184,
    kInvokeInterface = 185,
    kInvokeDynamic = 186,
};
constexpr int kJava17 = 61;
/// The deepest stack that a call needs.
constexpr int kMostSlots = 258;

std::string u1(std::size_t value) {
    return std::string(1, static_cast<char>(value));
}

std::string u2(std::size_t value) {
    return u1(value >> 8) + u1(value);
}

std::string u4(std::size_t value) {
    return u2(value >> 16) + u2(value);
}

/// How far an opcode for this type lies after the one for int.
std::size_t typeOffset(const std::string& type) {
    const std::size_t at = std::string_view("IJFDL").find(type[0] == '[' ? 'L' : type[0]);
    return at == std::string_view::npos ? 0 : at;
}

}  // namespace

int ClassWriter::Table::add(const std::string& item) {
    bytes += item;
    return count++;
}

std::string ClassWriter::Table::withCount(int extra) const {
    return u2(count + extra) + bytes;
}

ClassWriter::ClassWriter(const std::string& name, const std::string& superName,
                         const std::vector<std::string>& interfaces) {
    Table implemented;
    for (const std::string& each : interfaces) implemented.add(u2(classConstant(each)));
    hierarchy_ = u2(classfile::kFinal) + u2(classConstant(name)) + u2(classConstant(superName));
    hierarchy_ += implemented.withCount();
}

int ClassWriter::constant(Tag tag, const std::string& payload) {
    const auto [entry, isNew] = constants_.try_emplace(u1(static_cast<int>(tag)) + payload);
    if (isNew) entry->second = pool_.add(entry->first) + 1;
    return entry->second;
}

int ClassWriter::text(const std::string& value) {
    return constant(Tag::Utf8, u2(value.size()) + value);
}

int ClassWriter::classConstant(const std::string& name) {
    return constant(Tag::Class, u2(text(name)));
}

int ClassWriter::nameAndType(const std::string& name, const std::string& descriptor) {
    return constant(Tag::NameAndType, u2(text(name)) + u2(text(descriptor)));
}

int ClassWriter::member(Tag tag, const MemberRef& named) {
    return constant(tag, u2(classConstant(named.owner)) + u2(nameAndType(named.name, named.descriptor)));
}

int ClassWriter::handle(const classfile::MethodHandle& target) {
    return constant(Tag::MethodHandle, u1(static_cast<int>(target.kind)) + u2(member(Tag::Method, target.member)));
}

int ClassWriter::methodType(const std::string& descriptor) {
    return constant(Tag::MethodType, u2(text(descriptor)));
}

void ClassWriter::addField(int access, const std::string& name, const std::string& descriptor) {
    fields_.add(u2(access) + u2(text(name)) + u2(text(descriptor)) + u2(0));
}

void ClassWriter::load(const std::string& type, int slot) {
    code_ += u1(kLoadInt + typeOffset(type)) + u1(slot);
}

void ClassWriter::getField(const MemberRef& field) {
    load("L", 0);
    code_ += u1(kGetField) + u2(member(Tag::Field, field));
}

void ClassWriter::getStatic(const MemberRef& field) {
    code_ += u1(kGetStatic) + u2(member(Tag::Field, field));
}

void ClassWriter::invokeStatic(const MemberRef& method) {
    code_ += u1(kInvokeStatic) + u2(member(Tag::Method, method));
}

void ClassWriter::invokeInterface(const MemberRef& method) {
    code_ += u1(kInvokeInterface) + u2(member(Tag::InterfaceMethod, method)) + u2(0);
}

void ClassWriter::makeLambda(const LambdaFactory& lambda) {
    const int factory = handle({.member = {"java/lang/invoke/LambdaMetafactory", "metafactory", "()V"}});
    const int bootstrap = bootstraps_.add(u2(factory) + u2(3) + u2(methodType(lambda.methodDescriptor)) +
                                          u2(handle(lambda.body)) + u2(methodType(lambda.instantiatedDescriptor)));
    const int call =
        constant(Tag::InvokeDynamic, u2(bootstrap) + u2(nameAndType(lambda.methodName, lambda.descriptor)));
    code_ += u1(kInvokeDynamic) + u2(call) + u2(0);
}

void ClassWriter::convertIntTo(const std::string& type) {
    if (typeOffset(type) > 0) code_ += u1(kIntToLong + typeOffset(type) - 1);
}

void ClassWriter::endMethod(const std::string& name, const std::string& descriptor) {
    const classfile::Signature signature = classfile::parseSignature(descriptor);
    code_ += u1(signature.result == "V" ? std::size_t{kReturnVoid} : kReturnInt + typeOffset(signature.result));
    const std::string body =
        u2(kMostSlots) + u2(1 + 2 * signature.parameters.size()) + u4(code_.size()) + code_ + u4(0);
    code_.clear();
    methods_.add(u2(classfile::kPublic) + u2(text(name)) + u2(text(descriptor)) + u2(1) + u2(text("Code")) +
                 u4(body.size()) + body);
}

classpath::Bytes ClassWriter::finish() {
    const std::string attributes =
        u2(1) + u2(text("BootstrapMethods")) + u4(bootstraps_.withCount().size()) + bootstraps_.withCount();
    const std::string file = u4(0xCAFEBABE) + u4(kJava17) + pool_.withCount(1) + hierarchy_ + fields_.withCount() +
                             methods_.withCount() + attributes;
    return {file.begin(), file.end()};
}

}  // namespace bytelift::check
