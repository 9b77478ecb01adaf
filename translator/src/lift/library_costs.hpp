// What all rounds have spent inside each library that the kernel calls.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "support/blame.hpp"

namespace bytelift::lift {

struct LibraryCost {
    std::string entryClass;
    int instructions = 0;
    std::string firstRefusal;  ///< Apart from those that lead only to a throw.
    std::string firstLackOfRoom;
};

class LibraryCosts {
public:
    /// The first organisation that is asked about and is not the JDK counts as the user's.
    bool isUsers(std::string_view organisation) {
        if (!users_ && organisation != kJdk) users_ = organisation;
        return organisation == users_;
    }
    /// By the class through which the kernel enters the library.
    LibraryCost& of(const std::string& entryClass) {
        return costs_.try_emplace(entryClass, LibraryCost{.entryClass = entryClass}).first->second;
    }

private:
    std::optional<std::string> users_;
    std::map<std::string, LibraryCost> costs_;
};

}  // namespace bytelift::lift
