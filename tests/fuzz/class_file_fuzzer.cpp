// Any bytes are either a class whose methods decode, or refused with a diagnostic.
#include "bytelift/translator/diagnostic.hpp"
#include "classfile/code.hpp"
#include "classfile/descriptor.hpp"
#include "lift/flow.hpp"

using namespace bytelift;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    try {
        const classfile::ClassFile parsed({data, data + size});
        for (const classfile::Member& field : parsed.fields) classfile::validateFieldDescriptor(field.descriptor);
        for (const classfile::Member& method : parsed.methods) {
            classfile::parseSignature(method.descriptor);
            if (!method.code.empty()) lift::buildFlow(method);
        }
    } catch (const TranslationError& error) {
        if (error.diagnostic().kind == Diagnostic::Kind::Internal) throw;
    }
    return 0;
}
