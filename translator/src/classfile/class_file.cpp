#include "classfile/class_file.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/work.hpp"

namespace bytelift::classfile {
namespace {

constexpr std::uint32_t kMagic = 0xCAFEBABE;
constexpr int kOldestVersion = 45;
constexpr int kAnnotationDepth = 32;

Annotation readAnnotation(ByteReader& reader, const ConstantPool& pool, int depth);

std::optional<int> readElementValue(ByteReader& reader, const ConstantPool& pool, int depth) {
    if (depth > kAnnotationDepth) badInput("annotations are nested too deeply");
    switch (reader.u1()) {
    case 'I': return static_cast<int>(pool.number(reader.u2()));
    case 'e': reader.take(4); break;
    case '@': readAnnotation(reader, pool, depth + 1); break;
    case '[':
        for (int left = reader.u2(); left > 0; --left) readElementValue(reader, pool, depth + 1);
        break;
    default: reader.take(2);
    }
    return std::nullopt;
}

Annotation readAnnotation(ByteReader& reader, const ConstantPool& pool, int depth) {
    Annotation annotation{pool.utf8(reader.u2()), std::nullopt};
    for (int left = reader.u2(); left > 0; --left) {
        const std::string element = pool.utf8(reader.u2());
        const std::optional<int> value = readElementValue(reader, pool, depth);
        if (element == "value") annotation.intValue = value;
    }
    return annotation;
}

void readIfAnnotations(const std::string& attribute, ByteReader& reader, const ConstantPool& pool,
                       std::vector<Annotation>& annotations) {
    if (attribute != "RuntimeVisibleAnnotations") return;
    for (int left = reader.u2(); left > 0; --left) annotations.push_back(readAnnotation(reader, pool, 0));
}

const Member* find(const std::vector<Member>& members, const std::string& name, const std::string& descriptor) {
    spend(members.size() / 4);
    const auto found = std::ranges::find_if(
        members, [&](const Member& member) { return member.name == name && member.descriptor == descriptor; });
    return found == members.end() ? nullptr : &*found;
}

}  // namespace

ClassFile::ClassFile(std::vector<std::uint8_t> bytes) : bytes_(std::move(bytes)) {
    const WorkLimit limit;
    spend(bytes_.size() / 2);
    ByteReader reader(bytes_);
    if (reader.remaining() < 4 || reader.u4() != kMagic)
        badInput("this is not a class file", "Pass a compiled Java class.");
    reader.u2();
    // Newer versions are welcome: whatever they add that matters is refused where it is met.
    if (const int version = reader.u2(); version < kOldestVersion) {
        badInput(fmt::format("class file version {} does not exist", version));
    }
    pool = ConstantPool(reader);
    access = reader.u2();
    name = pool.className(reader.u2());
    if (const int super = reader.u2(); super != 0) superName = pool.className(super);
    for (int left = reader.u2(); left > 0; --left) interfaces.push_back(pool.className(reader.u2()));
    fields = readMembers(reader);
    methods = readMembers(reader);
    readAttributes(reader, pool, [&](const std::string& attribute, ByteReader& contents) {
        attributes[attribute] = ByteReader(contents).take(contents.remaining());
        if (attribute == "SourceFile") sourceFile = pool.utf8(contents.u2());
        if (attribute == "BootstrapMethods") readBootstraps(contents);
        readIfAnnotations(attribute, contents, pool, annotations);
    });
    if (reader.remaining() != 0) badInput("the class file has extra bytes at its end");
}

std::vector<Member> ClassFile::readMembers(ByteReader& reader) const {
    std::vector<Member> members;
    for (int left = reader.u2(); left > 0; --left) {
        Member member{this, reader.u2(), pool.utf8(reader.u2()), pool.utf8(reader.u2()), {}, {}};
        readAttributes(reader, pool, [&](const std::string& attribute, ByteReader& contents) {
            if (attribute == "Code") member.code = contents.take(contents.remaining());
            readIfAnnotations(attribute, contents, pool, member.annotations);
        });
        members.push_back(std::move(member));
    }
    return members;
}

void ClassFile::readBootstraps(ByteReader& reader) {
    for (int left = reader.u2(); left > 0; --left) {
        Bootstrap bootstrap{pool.methodHandle(reader.u2()), {}};
        for (int count = reader.u2(); count > 0; --count) bootstrap.arguments.push_back(reader.u2());
        bootstraps.push_back(std::move(bootstrap));
    }
}

const Member* ClassFile::findField(const std::string& fieldName, const std::string& descriptor) const {
    return find(fields, fieldName, descriptor);
}

const Member* ClassFile::findMethod(const std::string& methodName, const std::string& descriptor) const {
    return find(methods, methodName, descriptor);
}

}  // namespace bytelift::classfile
