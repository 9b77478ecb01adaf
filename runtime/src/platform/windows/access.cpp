#include "platform/windows/access.hpp"

#include <aclapi.h>
#include <sddl.h>

namespace bytelift::platform {
namespace {

constexpr ACCESS_MASK kChanges =
    FILE_WRITE_DATA | FILE_APPEND_DATA | WRITE_DAC | WRITE_OWNER | GENERIC_WRITE | GENERIC_ALL;

PSID processUser() {
    struct UserWithRoom {
        TOKEN_USER token;
        BYTE room[SECURITY_MAX_SID_SIZE];
    };
    static auto* const user = [] {
        auto found = std::make_unique<UserWithRoom>();
        HANDLE token = nullptr;
        DWORD bytes = 0;
        const bool isKnown = OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token) != 0 &&
                             GetTokenInformation(token, TokenUser, found.get(), sizeof *found, &bytes) != 0;
        const std::error_code error = lastError();
        if (token != nullptr) CloseHandle(token);
        if (!isKnown) throw std::system_error(error, "cannot tell who the user is");
        return found.release();
    }();
    return user->token.User.Sid;
}

bool isTrusted(PSID who) {
    return EqualSid(who, processUser()) != 0 || IsWellKnownSid(who, WinLocalSystemSid) != 0 ||
           IsWellKnownSid(who, WinBuiltinAdministratorsSid) != 0;
}

bool letsStrangerWrite(ACL& list, DWORD index) {
    ACCESS_ALLOWED_ACE* entry = nullptr;
    if (GetAce(&list, index, reinterpret_cast<void**>(&entry)) == 0) return true;
    if (entry->Header.AceType == ACCESS_DENIED_ACE_TYPE) return false;
    return entry->Header.AceType != ACCESS_ALLOWED_ACE_TYPE ||
           ((entry->Mask & kChanges) != 0 && !isTrusted(&entry->SidStart));
}

}  // namespace

SECURITY_ATTRIBUTES* privateToUser() {
    static SECURITY_ATTRIBUTES attributes = [] {
        wchar_t* text = nullptr;
        if (ConvertSidToStringSidW(processUser(), &text) == 0)
            throw std::system_error(lastError(), "cannot name the user");
        const std::wstring user = Local<wchar_t>(text).get();
        // The owner, then a protected list that allows the owner everything, also on what a folder will hold.
        const std::wstring rules = L"O:" + user + L"D:P(A;OICI;FA;;;" + user + L")";
        SECURITY_ATTRIBUTES made{.nLength = sizeof(SECURITY_ATTRIBUTES)};
        if (ConvertStringSecurityDescriptorToSecurityDescriptorW(rules.c_str(), SDDL_REVISION_1,
                                                                 &made.lpSecurityDescriptor, nullptr) == 0) {
            throw std::system_error(lastError(), "cannot make an access list");
        }
        return made;
    }();
    return &attributes;
}

bool onlyUserCanWrite(HANDLE file) {
    PSID owner = nullptr;
    ACL* list = nullptr;
    PSECURITY_DESCRIPTOR found = nullptr;
    if (GetSecurityInfo(file, SE_FILE_OBJECT, OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION, &owner, nullptr,
                        &list, nullptr, &found) != ERROR_SUCCESS) {
        return false;
    }
    const Local<void> descriptor(found);
    // Without a list, everyone may do anything.
    if (owner == nullptr || list == nullptr || EqualSid(owner, processUser()) == 0) return false;
    for (DWORD index = 0; index < list->AceCount; ++index) {
        if (letsStrangerWrite(*list, index)) return false;
    }
    return true;
}

}  // namespace bytelift::platform
